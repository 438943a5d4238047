import pytest

from forest_core.data.dataset import MAX_CATEGORIES
from forest_core.errors import ForestError
from forestlab.errors import ApiError
from forestlab.limits import Limits


def table(n_rows, n_columns=2):
    header = ",".join(f"c{at}" for at in range(n_columns))
    return "\n".join([header, *(",".join([f"{at}.5"] * n_columns) for at in range(n_rows))])


def test_a_table_at_the_limits_is_accepted(read):
    limits = Limits(max_rows=10, max_columns=4)
    assert read("Title\n" + table(10, 4), limits).train.X.shape == (10, 3)


@pytest.mark.parametrize(
    ("content", "limit", "named"),
    [
        (table(11), {"max_rows": 10}, "10 rows"),
        ("Title\n" + table(5000), {"max_rows": 10}, "10 rows"),
        (table(3, 5), {"max_columns": 4}, "4 columns"),
        (table(3, 5000), {}, "500 columns"),
        (table(1, 400) + "\n1" * 1000, {"max_upload_mb": 0.125}, "65,536 cells"),
    ],
    ids=["rows", "ragged rows", "columns", "far more columns", "padded cells"],
)
def test_past_a_limit_the_refusal_names_it(read, content, limit, named):
    with pytest.raises(ApiError, match=named) as refusal:
        read(content, Limits(**limit))
    assert refusal.value.status == 413


def test_categories_stop_at_what_the_engine_takes(read):
    def words(n):
        return "x,y\n" + "".join(f"w{at},{at % 2}\n" for at in range(n))

    features = read(words(MAX_CATEGORIES), columns=["x"]).train.features
    assert len(features[0].categories) == MAX_CATEGORIES
    with pytest.raises(ForestError, match="1,024 categories"):
        read(words(MAX_CATEGORIES + 1), columns=["x"])
