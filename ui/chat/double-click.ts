/** The second click of a double click would run a command twice, approve the next request unseen, or hit Stop. */
export function ignoreSecondClicks(): void {
  addEventListener(
    "click",
    (event) => {
      if (
        event.detail > 1 &&
        event.target instanceof Element &&
        event.target.closest(
          ".actions button, .approval button, .controls > button, .queue button, .pending-changes button:not([aria-expanded])",
        )
      )
        event.stopPropagation();
    },
    { capture: true },
  );
}
