import re
from pathlib import Path

from lxml import html

MARKUP = "<script>[red]x</script>"


def table(rows):
    zips = [f"{10007 + n * 397 % 89000}" for n in range(rows * 3 // 4 - 1)] + [MARKUP]
    zips += [""] * (rows // 4)
    Path("a.csv").write_text("\n".join(["<b>zip\x07,nothing", *(f"{z}," for z in zips)]))
    return "a.csv"


def test_a_profile_has_bars_shares_and_outliers(topes):
    done = topes("profile", table(400))
    [line] = (line for line in done.stdout.splitlines() if "<b>zip<U+0007>" in line)
    for shown in ("\u2588" * 11 + "\u2592" + "\u00b7" * 4, "74.8%", "25.0%", MARKUP):
        assert shown in line
    assert "From all 400 rows." in done.stdout


def test_a_sample_is_stated(topes):
    shown = topes("profile", table(400), "--sample=110").stdout
    assert 90 < int(re.search(r"a sample of (\d+) of 400 rows", shown)[1]) <= 110


def test_the_report_is_one_file_in_which_values_stay_text(topes, refusal):
    topes("profile", table(400), "--output", "report.html")
    page = html.parse("report.html")
    assert not page.xpath("//script | //b | //@src | //@href")
    assert f'"{MARKUP}"' in page.xpath("//code/text()")
    assert page.xpath("//section[1]/div/div/@style") == ["flex: 299", "flex: 1", "flex: 100"]
    assert "is an input" in refusal("profile", "a.csv", "--output", "a.csv")
