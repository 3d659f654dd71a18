// Adaptive Cards in the editor's colours. They are CSS variables, so a drawn card follows a change of theme.
import { HostConfig } from "adaptivecards";

const color = (name: string, subtle = name) => ({ default: `var(--${name})`, subtle: `var(--${subtle})` });
const text = color("text", "muted");
const foregroundColors = {
  default: text,
  dark: text,
  light: text,
  accent: color("accent"),
  good: color("good"),
  warning: color("warning"),
  attention: color("bad"),
};
const container = (backgroundColor: string) => ({
  backgroundColor,
  borderColor: "var(--line)",
  foregroundColors,
});
const tinted = (name: string) => container(`color-mix(in srgb, var(--${name}) 12%, transparent)`);
const font = (fontFamily: string) => ({
  fontFamily,
  fontSizes: { small: 12, default: 13, medium: 15, large: 18, extraLarge: 22 },
  fontWeights: { lighter: 300, default: 400, bolder: 600 },
});

export const hostConfig = new HostConfig({
  supportsInteractivity: true,
  fontTypes: {
    default: font("var(--vscode-font-family)"),
    monospace: font("var(--vscode-editor-font-family)"),
  },
  spacing: { small: 4, default: 8, medium: 12, large: 16, extraLarge: 24, padding: 14 },
  separator: { lineThickness: 1, lineColor: "var(--line)" },
  imageSizes: { small: 40, medium: 72, large: 140 },
  containerStyles: {
    default: container("transparent"),
    emphasis: container("color-mix(in srgb, var(--text) 6%, transparent)"),
    accent: tinted("accent"),
    good: tinted("good"),
    warning: tinted("warning"),
    attention: tinted("bad"),
  },
  actions: {
    maxActions: 6,
    spacing: "medium",
    buttonSpacing: 8,
    actionsOrientation: "horizontal",
    actionAlignment: "left",
  },
  factSet: {
    title: { isSubtle: true, weight: "default", wrap: true, maxWidth: 160 },
    value: { wrap: true },
    spacing: 12,
  },
});
