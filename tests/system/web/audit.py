"""Checks the current screen for accessibility violations, with axe-core, and for horizontal overflow."""

import subprocess
from functools import cache
from pathlib import Path

TOOLS = Path(__file__).parent / "tools"
_FAULTS = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const wide = [document.documentElement, ...document.querySelectorAll("dialog .body, .tabletop")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1);
  return [
    ...serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`)),
    ...wide.map((box) => `too wide: ${box.tagName} ${box.className}`),
  ];
}"""


@cache
def _axe():
    subprocess.run([TOOLS / "install"], check=True, timeout=300)
    return (TOOLS / "node_modules/axe-core/axe.min.js").read_text()


def audit(person):
    """Check every rule in the light theme, and the contrast rules again in the dark theme."""
    page = person.page
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_axe()}\n}}")
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(_FAULTS, ["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme="light")
    return dark + page.evaluate(_FAULTS, ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"])
