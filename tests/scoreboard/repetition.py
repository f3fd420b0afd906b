"""For `scaling`: sources that are made of one line, many times."""

Files = dict[str, str]


def each(count: int, template: str) -> str:
    """So many lines, with each one's number in place of @ and the next one's in place of $."""
    return "".join(template.replace("@", str(i)).replace("$", str(i + 1)) + "\n" for i in range(count))


def kernel(body: str, before: str = "") -> Files:
    return {"main.cl": f"{before}kernel void run(global int *out) {{\nint x = *out;\n{body}*out = x;\n}}\n"}
