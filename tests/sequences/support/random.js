import { createHash } from 'node:crypto';

// Dice that depend on their seed alone.
export class Random {
  constructor(seed) {
    this.seed = seed;
    this.throws = 0;
  }

  // From 0 up to, but not including, 1.
  fraction() {
    return createHash('sha256').update(`${this.seed} ${this.throws++}`).digest().readUInt32BE() / 2 ** 32;
  }

  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  chance(likelihood) {
    return this.fraction() < likelihood;
  }

  // Undefined where no item has any weight.
  pick(items, weightOf = () => 1) {
    const weights = items.map(weightOf);
    let left = this.fraction() * weights.reduce((sum, weight) => sum + weight, 0);
    return items.find((item, index) => (left -= weights[index]) < 0);
  }

  // At least one, in their order.
  some(items) {
    const sure = this.pick(items);
    return items.filter((item) => item === sure || this.chance(0.4));
  }
}
