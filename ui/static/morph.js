// Brings the page in line with new HTML by changing only what differs, so that a button
// under the pointer, or a box with the cursor in it, stays the same element.

function morph(element, html, isInUse) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content, isInUse);
}

function morphChildren(old, fresh, isInUse) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, k) => {
    const present = old.childNodes[k];
    if (!present) old.append(node);
    else if (kindOf(present) !== kindOf(node)) present.replaceWith(node);
    else if (node.nodeType !== Node.TEXT_NODE) morphElement(present, node, isInUse);
    else if (present.data !== node.data) present.data = node.data;
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function kindOf(node) {
  return `${node.nodeName} ${node.dataset?.key} ${node.dataset?.chart}`;
}

function morphElement(old, fresh, isInUse) {
  const { value } = fresh;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (!old.dataset.chart) morphChildren(old, fresh, isInUse);
  if (old.matches("input, select") && !isInUse(old) && old.value !== value) old.value = value;
}
