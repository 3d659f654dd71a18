// A reply's Adaptive Cards, one at a time.
import type { AdaptiveCard } from "../../protocol";
import { fill, h, iconButton } from "../dom";
import { drawAdaptiveCard } from "./adaptiveCard";

const undrawn = new WeakMap<Element, () => void>();
const observer = new IntersectionObserver((changes) => {
  for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
    observer.unobserve(target);
    undrawn.get(target)?.();
  }
});

export function cardGallery(cards: AdaptiveCard[], drawNow: boolean): HTMLElement {
  const frame = h("div", "");
  const position = h("span", "muted");
  let index = 0;
  const show = (step: number) => {
    index = (index + step + cards.length) % cards.length;
    fill(frame, drawAdaptiveCard(cards[index]!));
    fill(position, `${index + 1} of ${cards.length}`);
  };
  const pager = [
    iconButton("chevron-left", "Previous card", () => show(-1)),
    position,
    iconButton("chevron-right", "Next card", () => show(1)),
  ];
  const gallery = h("div", "gallery", cards.length > 1 && h("div", "pager", pager), frame);
  if (drawNow) show(0);
  else {
    undrawn.set(gallery, () => show(0));
    observer.observe(gallery);
  }
  return gallery;
}
