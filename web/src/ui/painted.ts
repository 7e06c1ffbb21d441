/** Resolves once the first screen is drawn, for the downloads that must not hold it up. */
export const painted = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
