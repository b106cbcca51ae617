// @ts-check
// Makes the frame of each trace as high as its page, which cannot be measured from here when the book is opened as files.
"use strict";

for (const frame of document.querySelectorAll("iframe")) {
    addEventListener("message", (/** @type {MessageEvent} */ { source, data }) => {
        if (source === frame.contentWindow && data?.traceHeight > 0) {
            frame.style.height = `${data.traceHeight}px`;
        }
    });
    // It may have spoken before this script listened.
    frame.contentWindow?.postMessage("height?", "*");
}
