import subprocess


def test_make_demo_shows_a_format_an_audit_and_a_refusal(pytestconfig):
    command = ["make", "demo", f"PG={pytestconfig.getoption('--pg')}"]
    done = subprocess.run(
        command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True
    )
    assert "Usually like" in done.stdout
    assert "Part 2 has 3 digits; it must have 4." in done.stdout
    assert done.stderr.count("ERROR") == 1
    assert 'value "QX-418" in column "sku"' in done.stderr
