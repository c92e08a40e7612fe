// Building elements, and bringing the page up to date with new ones. A string only ever becomes a text node.

const SVG = new Set(["svg", "g", "path", "rect", "ellipse"]);
const HANDLERS = /** @type {const} */ (["onclick", "onchange", "onsubmit", "onkeydown"]);

/**
 * `h("a.button", { href }, "Play")`. Two props guide `patch`: an element whose `key` has changed is replaced, and one
 * marked `keep` is left as its user has made it.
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
    else element.setAttribute(/^(key|keep)$/.test(name) ? `data-${name}` : name, value === true ? "" : String(value));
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
 * Give `parent` this content, keeping the elements that stay, and with them focus, scrolling and what was typed.
 * @param {Element} parent @param {Child} content
 */
export function patch(parent, content) {
  const spare = new Set(parent.childNodes);
  const wanted = nodes(content).map((fresh) => {
    const name = identity(fresh);
    for (const old of spare) {
      if (identity(old) !== name) continue;
      spare.delete(old);
      update(old, fresh);
      return old;
    }
    return fresh;
  });
  for (const old of spare) old.remove();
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
  if (old.hasAttribute("data-keep")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style")
      old.style.cssText = fresh.style.cssText; // The security policy refuses it as an attribute.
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
export const painters = new Set();

/** Draw the screen and any dialog again, from the state as it now is. */
export function redraw() {
  for (const paint of painters) paint();
}

/** @param {string} selector @returns {HTMLElement | null} */
export function find(selector) {
  return document.querySelector(selector);
}
