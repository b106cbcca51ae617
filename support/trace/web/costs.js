// The sectors or the banks that one access of a warp uses. The counts are the profiler's.

import { make } from "./dom.js";
import { trace, upTo } from "./replay.js";
import { counted } from "./words.js";

const SECTOR_BYTES = 32;
const BANKS = 32;
const WORD_BYTES = 4;

/** The different words of 4 bytes that an access touches, in order. @param {Access} access */
function wordsOf(access) {
  const bytes = trace.buffers[access.buffer].cell_bytes;
  const words = access.cells.flatMap((cell) =>
    upTo(Math.ceil((access.width * bytes) / WORD_BYTES)).map((more) => Math.floor((cell * bytes) / WORD_BYTES) + more),
  );
  return [...new Set(words)].toSorted((a, b) => a - b);
}

/** @param {string} classes @param {HTMLElement[]} parts @param {string} caption @param {boolean} isWasteful */
function figure(classes, parts, caption, isWasteful) {
  const picture = make("div", classes, ...parts);
  picture.ariaHidden = "true";
  return make("figure", "", picture, make("figcaption", isWasteful ? "alarm" : "", isWasteful && "⚠ ", caption));
}

/** @param {Access} access @param {number} sectors */
function drawSectors(access, sectors) {
  const [words, inSector] = [wordsOf(access), SECTOR_BYTES / WORD_BYTES];
  const sector = (/** @type {number} */ number) => {
    const slots = upTo(inSector).map((at) => make("i", words.includes(number * inSector + at) ? "used" : ""));
    return make("div", "sector", make("div", "", ...slots), make("small", "", `${number}`));
  };
  const numbers = [...new Set(words.map((word) => Math.floor(word / inSector)))];
  const fewest = access.fewest_sectors ?? sectors;
  const verdict = sectors > fewest ? `where ${fewest} could hold the same values` : "as few as can be";
  return figure("sectors", numbers.map(sector), `${counted(sectors, "sector")} of 32 bytes, ${verdict}.`, sectors > fewest);
}

/** @param {Access} access */
function drawBanks(access) {
  const words = wordsOf(access);
  const bank = (/** @type {number} */ number) => {
    const asked = words.filter((word) => word % BANKS === number).length;
    return make("i", asked > 0 ? "used" : "", asked > 1 && `${asked}`);
  };
  const conflicts = access.bank_conflicts ?? 0;
  const caption = conflicts > 0
    ? `${counted(conflicts, "bank conflict")}: a bank that is asked for several words serves them one at a time.`
    : "The 32 banks, with no conflict.";
  return figure("banks", upTo(BANKS).map(bank), caption, conflicts > 0);
}

/** @param {Access} access */
export function drawCost(access) {
  const collisions = access.collisions ?? 0;
  return [
    access.sectors !== undefined && drawSectors(access, access.sectors),
    trace.buffers[access.buffer].space === "shared" && drawBanks(access),
    collisions > 0 && make("p", "alarm", `⚠ ${counted(collisions, "collision")}: threads that update one cell take turns.`),
  ];
}
