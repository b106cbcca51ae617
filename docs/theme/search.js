// @ts-check
// mdBook's index parts words only at spaces and hyphens, so it has `bins[bin].fetch_add(1,` for one
// word. This has it made again when it is first needed, with each name in the code as a word.
"use strict";

{
    /**
     * @typedef {{ addDoc(section: object): void, addField(name: string): void }} Index
     * @typedef {{ fields: string[], documentStore: { docs: Record<string, object> } }} Stored
     * @typedef {{ tokenizer: { setSeperator(pattern: RegExp): void }, Index: { load(stored: Stored): Index } }} Parts
     * @type {(() => Index) & Parts}
     */
    const library = Reflect.get(window, "elasticlunr");

    // Leading underscores go too, so that `syncthreads` finds `__syncthreads`.
    library.tokenizer.setSeperator(/(?:^|\W+)_+|\W+/);
    library.Index.load = (/** @type {Stored} */ stored) => {
        /** @type {Index} */
        const index = library();
        stored.fields.forEach((/** @type {string} */ field) => index.addField(field));
        Object.values(stored.documentStore.docs).forEach((/** @type {object} */ section) => index.addDoc(section));
        return index;
    };
}
