// Training reruns no script, so this tells the lesson when the run on the page has ended.

export default function ({ setTriggerValue }) {
  let told = 0;
  const timer = setInterval(() => {
    if (!document.querySelector("[data-run-ended]") || Date.now() - told < 2000) return;
    told = Date.now();
    setTriggerValue("ended", told);
  }, 50);
  return () => clearInterval(timer);
}
