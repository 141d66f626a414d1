// A text with a Copy button. Over plain http there is no navigator.clipboard, so it is selected and copied.

export default function ({ parentElement, data }) {
  const [text, button] = parentElement.querySelector(".copy").children;
  text.textContent = data.text;
  button.textContent = data.copy;
  button.onclick = () => {
    getSelection().selectAllChildren(text);
    if (document.execCommand("copy")) button.textContent = data.copied;
  };
}
