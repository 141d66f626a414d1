// After a long cut or a restart, Streamlit joins a new session without a word, and would give it
// the address that the page was first opened with. So the page reloads, from its present address.

export default function ({ data: session, setTriggerValue }) {
  window.gatelabSession ??= session;
  if (window.gatelabSession !== session && !window.gatelabReloading) {
    window.dispatchEvent(new Event("gatelab-leaving"));
    window.gatelabReloading = true;
    location.reload();
  }
  const app = document.querySelector("[data-test-connection-state]");
  const check = () => app.dataset.testConnectionState === "CONNECTED" && setTriggerValue("had", window.gatelabSession);
  window.gatelabWatch?.abort();
  const { signal } = (window.gatelabWatch = new AbortController());
  const reconnecting = new MutationObserver(check);
  reconnecting.observe(app, { attributeFilter: ["data-test-connection-state"] });
  signal.onabort = () => reconnecting.disconnect();
  window.addEventListener("gatelab-online", check, { signal }); // the socket may be dead unnoticed
}
