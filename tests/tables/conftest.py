import pytest

from xlbayes.tables.table import read_table


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes, and reads them as a table with the wanted columns: a and b if none."""

    def read(data, *wanted, name="t.csv", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_table(tmp_path / name, wanted or ["a", "b"], **options)

    return read
