// Creating elements, and patching the DOM to match them. Strings become text nodes, and are never parsed as HTML.

const SVG = new Set(["svg", "g", "path", "rect", "ellipse"]);
const HANDLERS = /** @type {const} */ (["onclick", "onchange", "onsubmit", "onkeydown"]);

/**
 * `h("a.button", { href }, "Play")`. Two props guide `patch`: an element whose `key` has changed is replaced, and one
 * marked `preserve` is never updated, so it keeps the user's input.
 * @param {string} selector @param {...(Props | Child)} parts
 */
export function h(selector, ...parts) {
  const [tag = "div", ...classes] = selector.split(".");
  const element = /** @type {HTMLElement} */ (
    SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag)
  );
  if (classes.length) element.classList.add(...classes);
  for (const part of parts) {
    if (part && typeof part === "object" && !Array.isArray(part) && !(part instanceof Node)) assign(element, part);
    else element.append(...nodes(part));
  }
  return element;
}

/** @param {HTMLElement} element @param {Props} props */
function assign(element, { vars = {}, ...props }) {
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, String(value));
  for (const [name, value] of Object.entries(props)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "function") Reflect.set(element, name, (/** @type {Event} */ event) => void value(event));
    else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value === false) continue;
    else if (name === "class") element.classList.add(...String(value).split(" ").filter(Boolean));
    else
      element.setAttribute(/^(key|preserve)$/.test(name) ? `data-${name}` : name, value === true ? "" : String(value));
  }
}

/** @param {Child} child @returns {Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [document.createTextNode(String(child))] : [];
}

/** The names whose values are truthy, as a `class`. @param {Record<string, unknown>} states */
export function classes(states) {
  return Object.keys(states)
    .filter((name) => states[name])
    .join(" ");
}

/**
 * Make `content` the children of `parent`. Matching elements are reused, so they keep focus, scroll position and input.
 * @param {Element} parent @param {Child} content
 */
export function patch(parent, content) {
  const unmatched = new Set(parent.childNodes);
  const wanted = nodes(content).map((fresh) => {
    const name = identity(fresh);
    for (const old of unmatched) {
      if (identity(old) !== name) continue;
      unmatched.delete(old);
      update(old, fresh);
      return old;
    }
    return fresh;
  });
  for (const old of unmatched) old.remove();
  wanted.forEach(
    (node, at) => parent.childNodes[at] === node || parent.insertBefore(node, parent.childNodes[at] ?? null),
  );
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.tagName} ${node.classList[0]} ${node.getAttribute("data-key")}` : "";
}

/** @param {Node} old @param {Node} fresh */
function update(old, fresh) {
  if (
    !(old instanceof HTMLElement || old instanceof SVGElement) ||
    !(fresh instanceof HTMLElement || fresh instanceof SVGElement)
  ) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-preserve")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style")
      old.style.cssText = fresh.style.cssText; // The Content-Security-Policy blocks setting it as an attribute.
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(old, name, fresh[name]);
  const chosen = fresh instanceof HTMLSelectElement && fresh.value;
  patch(old, [...fresh.childNodes]);
  if (old instanceof HTMLInputElement) old.checked = old.hasAttribute("checked");
  if (old instanceof HTMLSelectElement && chosen !== false && old.value !== chosen) old.value = chosen;
}

/** @type {Set<() => void>} */
export const renderers = new Set();

/** Render the screen and any open dialog from the current state. */
export function redraw() {
  for (const render of renderers) render();
}

/** @param {string} selector @returns {HTMLElement | null} */
export function find(selector) {
  return document.querySelector(selector);
}
