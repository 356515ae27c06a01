import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 150;

// Something that Drover must not do, as opposed to a fault of the search itself.
export class Finding extends Error {
  isFinding = true;
}

// Calls `objections` until it has none. Those that it still has after that many seconds are a finding.
export async function eventually(seconds, objections) {
  const deadline = Date.now() + seconds * 1000;
  for (let round = 1; ; round++) {
    const found = [await objections()].flat().filter(Boolean);
    if (!found.length) return;
    if (Date.now() > deadline) throw new Finding(`Still, after ${seconds} s:\n${found.join('\n')}`);
    await sleep(Math.min(POLL_MS + 10 * round, 1000));
  }
}

// Objections to two lists of texts that should be the same, in any order.
export function differences(what, [oneName, one], [otherName, other]) {
  const beyond = (items, others) => {
    const left = [...others];
    return items.filter((item) => !left.includes(item) || !left.splice(left.indexOf(item), 1));
  };
  return [
    ...beyond(one, other).map((item) => `${what}: only ${oneName} has ${item}`),
    ...beyond(other, one).map((item) => `${what}: only ${otherName} has ${item}`),
  ];
}
