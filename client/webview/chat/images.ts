// Replaces each image that may not be loaded. The page's policy backs this up while calls are mocked.

const PLACEHOLDER = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 64 64" fill="none" stroke="#888" stroke-width="2" stroke-linejoin="round">' +
    '<rect x="18" y="20" width="28" height="24" rx="3"/><circle cx="27" cy="28" r="2"/><path d="m19 41 9-7 5 4 5-5 8 7"/></svg>',
)}`;

function loadable(address: string, hosts: string[]): string | undefined {
  const url = URL.parse(address);
  const listed = (host: string) =>
    host.startsWith("*.") ? url?.hostname.endsWith(host.slice(1)) : url?.hostname === host;
  const allowed = url?.protocol === "data:" || (url?.protocol === "https:" && hosts.some(listed));
  // A background's address is put between quotes in a style.
  return allowed ? url.href.replace(/['"\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`) : undefined;
}

export function holdBackImages(card: unknown, hosts: string[]): { card: unknown; heldBack: boolean } {
  let heldBack = false;

  /** `role` is the key that the value, or the array that holds it, stands under. */
  function visit(value: unknown, role: string): unknown {
    if (Array.isArray(value)) return value.map((item) => visit(item, role));
    if (value === null || typeof value !== "object") return value;
    const isImage =
      ["images", "backgroundImage"].includes(role) || ("type" in value && value.type === "Image");
    const members = Object.entries(value).flatMap(([key, member]: [string, unknown]) => {
      // An action's data goes to its function as it is.
      if (key === "data") return [[key, member]];
      const namesImage = key === "iconUrl" || key === "backgroundImage" || (key === "url" && isImage);
      if (!namesImage || typeof member !== "string") return [[key, visit(member, key)]];
      const address = loadable(member, hosts);
      heldBack ||= !address;
      const standIn = key === "url" && role !== "backgroundImage" ? PLACEHOLDER : undefined;
      return (address ?? standIn) ? [[key, address ?? standIn]] : [];
    });
    return Object.fromEntries(members);
  }

  const result = visit(card, "");
  return { card: result, heldBack };
}
