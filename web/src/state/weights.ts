// A loaded die is a program such as `dw{1, 1/3, 0.5}`. These go between that and its weights.

export const MOST_SIDES = 1000;

const NUMBER = String.raw`(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?`;
const WEIGHT = new RegExp(`^${NUMBER}(?:/(?=[.0]*[1-9])${NUMBER})?$`, "i");

export function isWeight(text: string): boolean {
  return WEIGHT.test(text);
}

export function valueOf(weight: string): number {
  const [above, below = "1"] = weight.split("/");
  return Number(above) / Number(below);
}

export function dieProgram(weights: string[]): string {
  return `dw{${weights.join(", ")}}`;
}

/** `undefined` unless the whole program is one such die. */
export function weightsIn(program: string): string[] | undefined {
  const listed = /^dw\{(.*)\}$/s.exec(program.trim())?.[1];
  const weights = listed?.split(",").map((weight) => weight.trim());
  return weights && weights.length <= MOST_SIDES && weights.every(isWeight) ? weights : undefined;
}
