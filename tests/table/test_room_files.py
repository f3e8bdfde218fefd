import pytest

from teahouse.rules.parsing.errors import Unreadable
from teahouse.table.rooms.locate import room_file

SHIPPED = object()


def test_a_family_with_no_file_serves_its_shipped_rooms(tmp_path):
    (tmp_path / "mahjong.toml").touch()
    assert room_file(tmp_path, "climbing", SHIPPED) is SHIPPED


def test_a_config_map_is_read_through_its_links(tmp_path):
    (version := tmp_path / "..2026_01_01_00_00_00.1").mkdir()
    (version / "climbing.toml").write_text("ours")
    (tmp_path / "..data").symlink_to(version.name)
    (tmp_path / "climbing.toml").symlink_to("..data/climbing.toml")
    for name in ".DS_Store", "._climbing.toml", ".climbing.toml.swp", "climbing.toml~", "Thumbs.db":
        (tmp_path / name).touch()
    assert room_file(tmp_path, "climbing", SHIPPED).read_text() == "ours"


def test_a_broken_link_is_not_passed_over(tmp_path):
    (tmp_path / "climbing.toml").symlink_to("gone")
    assert room_file(tmp_path, "climbing", SHIPPED) == tmp_path / "climbing.toml"


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("weekend.toml", "put its rooms in one of betting.toml, climbing.toml"),
        ("climbing.toml.txt", "rename it climbing.toml"),
        ("Mahjong.TOML", "rename it mahjong.toml"),
        ("climbng.toml", "rename it climbing.toml"),
    ],
)
def test_a_file_that_no_service_reads_is_refused_by_name(tmp_path, name, advice):
    (tmp_path / name).touch()
    with pytest.raises(Unreadable, match=f"no service reads '{name}': {advice}"):
        room_file(tmp_path, "dice", SHIPPED)
