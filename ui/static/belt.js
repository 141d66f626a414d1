// What the belt does in the browser.
