// The clicks that the server has yet to confirm. They outlast a cut connection and a reload, and
// each batch has a name, so that one that is sent twice counts once.

const OUTBOX_KEY = "gatelab outbox";

class Outbox {
  constructor() {
    this.queued = [];
    this.sent = {};
    try {
      const { address, queued, sent } = JSON.parse(sessionStorage.getItem(OUTBOX_KEY));
      sessionStorage.removeItem(OUTBOX_KEY);
      if (address === location.href) Object.assign(this, { queued, sent });
    } catch {} // nothing was kept, or the browser forbids storage
  }

  get waiting() {
    return this.queued.length > 0;
  }

  get startsTraining() {
    return this.queued.some((action) => action.do === "train" || action.do === "step");
  }

  add(action) {
    // A dragged slider or a typed word needs only its latest value.
    const last = this.queued.at(-1);
    if (last && !action.do && `${Object.keys(last)}` === `${Object.keys(action)}`) this.queued.pop();
    this.queued.push(action);
  }

  next() {
    if (!this.sent.batch && this.waiting) this.sent = { batch: `${Math.random()}`, actions: this.queued.splice(0, 100) };
    return this.sent;
  }

  arrived() {
    this.sent = {};
  }

  keep() {
    try {
      sessionStorage.setItem(OUTBOX_KEY, JSON.stringify({ address: location.href, ...this }));
    } catch {}
  }
}
