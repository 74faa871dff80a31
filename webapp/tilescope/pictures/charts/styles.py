"""Writes style sheets into SVG files, since slide programs know neither CSS variables nor most selectors."""

import re
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

_VARIABLE = re.compile(r"var\(--([\w-]+)\)")


class Styles:
    """This holds the rules of a style sheet outside its media queries, and so has the light colours."""

    def __init__(self, css: str) -> None:
        self.tokens: dict[str, str] = {}
        self._matcher = cssselect2.Matcher()
        for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
            if rule.type != "qualified-rule":
                continue
            declarations = tinycss2.parse_blocks_contents(
                rule.content, skip_comments=True, skip_whitespace=True
            )
            values = {one.name: tinycss2.serialize(one.value).strip() for one in declarations}
            if tinycss2.serialize(rule.prelude).strip() == ":root":
                self.tokens |= {name.removeprefix("--"): value for name, value in values.items()}
                continue
            for selector in cssselect2.compile_selector_list(rule.prelude):
                self._matcher.add_selector(selector, values)

    def write_into(self, root: Element) -> None:
        """Give each element its looks as presentation attributes."""
        elements = list(cssselect2.ElementWrapper.from_xml_root(root).iter_subtree())
        for element in elements:
            for *_, values in self._matcher.match(element):
                for name, value in values.items():
                    plain = _VARIABLE.sub(lambda variable: self.tokens[variable[1]], value)
                    element.etree_element.set(name, plain.removesuffix("px"))
        for element in elements:
            element.etree_element.attrib.pop("class", None)
