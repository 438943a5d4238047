import pytest

from forest_core.errors import ForestError

HEADER = "größe,site,kind"
ROWS = ["1.5,north,é", "2.25,south,b", "-3,north,b", "40,south,é", "0.1,north,b"]
PLAIN = "\n".join([HEADER, *ROWS]) + "\n"
GERMAN = PLAIN.replace(",", ";").replace(".", ",")

# Each file, and what the notes must then say.
SAME_TABLE = {
    "plain": (PLAIN, "Took “kind” as the target"),
    "bom": (PLAIN.encode("utf-8-sig"), ""),
    "utf-16": (PLAIN.encode("utf-16"), "UTF-16"),
    "utf-16 big-endian": (("\ufeff" + PLAIN).encode("utf-16-be"), "UTF-16"),
    "windows-1252": (PLAIN.encode("cp1252"), "Windows-1252"),
    "decomposed accent": (PLAIN.replace("é", "e\u0301", 1), ""),
    "crlf": (PLAIN.replace("\n", "\r\n"), ""),
    "cr": (PLAIN.replace("\n", "\r"), ""),
    "no final newline": (PLAIN.strip(), ""),
    "tabs": (PLAIN.replace(",", "\t"), "tabs"),
    "spaces": (PLAIN.replace(",", "   "), "spaces"),
    "decimal commas": (GERMAN, "commas in numbers as decimal marks"),
    "separator line": ("sep=;\n" + GERMAN, "1 row above"),
    "stray spaces": (PLAIN.replace(",", " ,\xa0"), ""),
    "padded quotes": (PLAIN.replace(",north", ', "north"'), ""),
    "title": ("Survey, by site\n\n" + PLAIN, "1 row above"),
    "padded title": ("Survey,,\n,,\n" + PLAIN, "1 row above"),
    "preamble": ("Exported:,today\nYear,2024\n\n" + PLAIN, "2 rows above"),
    "group names": ("size,place,place\n" + PLAIN, "1 row above"),
    "units": ("\n".join([HEADER, "cm,,", *ROWS]), "units"),
    "units of dashes": ("\n".join([HEADER, "-,,", *ROWS]), "units"),
    "empty rows": ("\n".join([HEADER, ROWS[0], "", " ", ",,", *ROWS[1:]]), ""),
    "trailing separators": (PLAIN.replace("\n", ",\n"), ""),
    "totals": (PLAIN + "Total,,\n", "from row 7"),
    "source line": (PLAIN + "\nSource: a survey\n", "from row 8"),
    "joined files": ("\n".join([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]), "1 repeat"),
    "unnamed index": (
        "\n".join([f",{HEADER}", *(f"{at},{row}" for at, row in enumerate(ROWS))]),
        "“column 1”: it looks like a row number",
    ),
    "row names without a heading": (
        "\n".join([HEADER, *(f"{at},{row}" for at, row in enumerate(ROWS, 1))]),
        "“column 1”: it looks like a row number",
    ),
    "markdown": (
        "\n".join(f"| {row.replace(',', ' | ')} |" for row in [HEADER, "---,---,---", *ROWS]),
        "pipes",
    ),
}


@pytest.mark.parametrize(("content", "note"), SAME_TABLE.values(), ids=SAME_TABLE)
def test_every_way_of_saving_gives_the_same_rows(read, content, note):
    stored = read(content)
    train = stored.train
    assert [(feature.name, feature.categories) for feature in train.features] == [
        ("größe", None),
        ("site", ("north", "south")),
    ]
    assert train.X.tolist() == [[1.5, 0], [2.25, 1], [-3, 0], [40, 1], [0.1, 0]]
    assert (train.target, train.classes, train.y.tolist()) == ("kind", ("b", "é"), [1, 0, 0, 1, 0])
    assert note in " ".join(stored.notes)


@pytest.mark.parametrize(
    "content",
    ["\n".join(ROWS), "1,2,3\n4,5,6\n7,8,9\n3,2,1\n5,5,5", "x,u,p\ny,v,q\nx,v,p\ny,u,q\nx,u,q"],
)
def test_a_first_row_of_data_is_not_taken_for_names(read, content):
    train = read(content).train
    assert (train.n_rows, train.target) == (5, "column 3")


@pytest.mark.parametrize(
    "header", ["0,1,2,3", "2019,2020,2021,2022", "400.5,401,401.5,y", "a,7,3,y"]
)
def test_numbers_can_be_names(read, header):
    train = read(header + "\n.5,.1,.7,1\n.2,.3,.1,0\n.9,.8,.4,1").train
    assert [feature.name for feature in train.features] == header.split(",")[:3]
    assert train.n_rows == 3


def test_the_header_row_can_be_chosen(read):
    assert read("5,9\n1,0\n2,1\n4,1", header_row=1).train.target == "9"
    assert read("a,b\nc,d\nc,b", header_row=0).train.n_rows == 3
    assert read("a,b\n\nx,y\n1,0\n2,1", header_row=3).train.target == "y"


@pytest.mark.parametrize(
    ("content", "first_row"),
    [
        ("1,5;2,5;0\n3,1;4,2;1\n0,7;9,9;0", [1.5, 2.5]),
        ("a b\tc, d\n1,5\tx y\n2,5\tz", [1.5]),
        ("tags,y\na;b;c,1\nd;e;f,0\na;b;c,1", [0]),
    ],
)
def test_the_separator_is_not_just_the_commonest_mark(read, content, first_row):
    assert read(content).train.X[0].tolist() == first_row


def test_repeated_names_are_told_apart(read):
    train = read("a,a,a (2),y\n1,2,3,p\n4,5,7,q").train
    assert [feature.name for feature in train.features] == ["a", "a (3)", "a (2)"]


def test_names_stay_as_typed(read):
    train = read("R&D <5,年龄,%{x},=1+1\n1,2,3,<b>\n4,5,7,q").train
    assert [feature.name for feature in train.features] == ["R&D <5", "年龄", "%{x}"]
    assert (train.target, train.classes) == ("=1+1", ("<b>", "q"))


def test_quoted_cells_keep_separators_quotes_and_line_breaks(read):
    train = read('x,y\n1,"a,b"\n2,"say ""c"""\n3,"d\ne"\n').train
    assert train.classes == ("a,b", "d\ne", 'say "c"')


def test_valid_utf8_is_never_read_as_another_encoding(read):
    assert read("€,°C\n1,2\n3,5").train.target == "°C"


def test_an_encoding_can_be_named(read):
    assert read("x,вид\n1,а\n2,б".encode("cp1251"), encoding="cp1251").train.classes == ("а", "б")


def test_a_short_row_is_reported(read):
    stored = read("y,a,b\np,1,2\nq,3\np,5,6\nq,7,9", target="y")
    assert stored.train.n_rows == 4
    assert "1 row ended early (first: row 3)" in " ".join(stored.notes)


@pytest.mark.parametrize(
    ("content", "choices", "cause"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("a\n1\n2", {}, "only one column"),
        ("a,b\n1,x\n2,5,y\n3,x", {}, "Row 3 has 3 cells"),
        ('a,b\n1,"x\n2,y\n3,x', {}, "Row 2 has a quotation mark"),
        ('[{"a": 1}]', {}, "JSON"),
        (b"%PDF-1.7", {}, "PDF"),
        (b"\x81\x90\x00\x8d,a\n1,2\n3,4", {}, "UTF-8"),
        (PLAIN, {"encoding": "zip"}, "cannot be read as “zip”"),
        (PLAIN, {"header_row": 10**30}, "is empty"),
        (PLAIN, {"sheet": "one"}, "no sheet"),
    ],
)
def test_a_refusal_names_its_cause(read, content, choices, cause):
    with pytest.raises(ForestError, match=cause):
        read(content, **choices)
