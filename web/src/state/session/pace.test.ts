import { afterEach, beforeEach, expect, test, vi } from "vitest";

let pace: (draw: () => void) => void;
let press: () => void;
let frames: (() => void)[];

beforeEach(async () => {
  vi.useFakeTimers();
  vi.resetModules();
  frames = [];
  vi.stubGlobal("addEventListener", (_, listener) => (press = listener));
  vi.stubGlobal("requestAnimationFrame", (draw) => frames.push(draw));
  ({ pace } = await import("./pace"));
});
afterEach(() => vi.useRealTimers());

test("text is drawn at once, and what has piled up behind it in one go", () => {
  const draw = vi.fn();
  for (let patch = 0; patch < 5; patch++) pace(draw);
  expect(draw).toHaveBeenCalledTimes(1);
  vi.advanceTimersByTime(16);
  expect(draw).toHaveBeenCalledTimes(2);
  pace(draw);
  expect(draw).toHaveBeenCalledTimes(3);
});

test("while keys come, text is drawn after each one's frame, and soon after the last", () => {
  const draw = vi.fn();
  const showKey = () => {
    press();
    frames.pop()();
    vi.advanceTimersByTime(1);
  };
  showKey();
  pace(draw);
  vi.advanceTimersByTime(70);
  expect(draw).not.toHaveBeenCalled();
  showKey();
  expect(draw).toHaveBeenCalledTimes(1);
  pace(draw);
  vi.advanceTimersByTime(150);
  expect(draw).toHaveBeenCalledTimes(2);
});
