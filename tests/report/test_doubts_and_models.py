"""A doubt comes before what it casts doubt on, and each model can be found."""

import re

from helpers import rows
from report_helpers import words

from vladdb import charts
from vladdb.report import names

DOUBT = "Possible data problem"


def test_a_doubted_alert_is_never_tagged_as_a_change(demo_site):
    for page in ("hospital.H04.html", names.chart_page("hospital_mortality", "H04")):
        text = words(demo_site / "pages" / page)
        assert not re.search("Got worse|A change for the worse", text)
        assert text.index(DOUBT) < text.index("Worse")


def test_exported_charts_give_the_doubt(demo):
    for draw in (charts.vlad, charts.trend):
        assert [
            DOUBT.upper() in draw(demo, "hospital_mortality", unit).title.subtitle[1] for unit in ("H04", "H09")
        ] == [
            True,
            False,
        ]


def test_data_quality_says_whom_to_ask_and_what(demo, demo_site):
    asked = words(demo_site / "pages" / "quality.html").split("Whom to ask")[1].split("Warnings about the data")[0]
    marked = rows(demo, "select alert_id, question from alert_doubts where check_data_first")
    assert marked
    assert all(f"Alert {alert_id} " in asked and question in asked for alert_id, question in marked)


def test_a_group_s_alert_shows_in_the_grid_and_on_the_whole_chart(demo, demo_site):
    link = names.chart_page("hospital_mortality/A41", "H06")
    assert link in (demo_site / "index.html").read_text("utf-8").split('id="grid"')[1]
    assert link in (demo_site / "pages" / names.chart_page("hospital_mortality", "H06")).read_text("utf-8")
    assert [mark["what"] for mark in charts.vlad(demo, "hospital_mortality", "H06").datasets["groups"]] == ["▼ A41"]


def test_a_group_s_own_model_is_a_link_away_from_its_chart(demo, demo_site):
    page = (demo_site / "pages" / names.chart_page("hospital_mortality/A41", "H06")).read_text("utf-8")
    [(target, place)] = re.findall(r'href="(models-[^#]*)#([^"]*)"', page)
    own = (demo_site / "pages" / target).read_text("utf-8").split(f'id="{place}"')[1].split("</details>")[0]
    ratios = rows(demo, "select odds_ratio from coefficients where model_id = 'baseline/A41' and term <> 'intercept'")
    assert ratios
    assert all(f"<td>{ratio:.2f} (" in own for (ratio,) in ratios)


def test_the_definition_has_the_rules_of_the_outcome_and_the_reference_levels(demo_site):
    deaths = words(demo_site / "pages" / names.indicator_page("hospital_mortality"))
    assert all(said in deaths for said in ("Deaths after discharge", "Age (reference: 65-74)", "Sex (reference: male)"))
    assert "must last overnight" in words(demo_site / "pages" / names.indicator_page("heart_failure_readmission"))


def test_the_funnel_s_deciding_limit_is_in_view_for_a_named_unit(demo):
    [(unit, limit)] = rows(
        demo,
        """select unit, overdispersed_upper from funnel where indicator = 'stroke_mortality' and expected >= 1
        order by overdispersed_upper desc limit 1""",
    )
    drawn = charts.funnel(demo, "stroke_mortality", unit).to_dict()
    assert drawn["layer"][1]["encoding"]["y"]["scale"]["domain"][1] > limit > 2


def test_the_guide_explains_every_tag(demo_site):
    guide = words(demo_site / "pages" / "guide.html").lower()
    pages = "".join(path.read_text("utf-8") for path in demo_site.rglob("*.html") if "models-" not in path.name)
    tags = set(re.findall(r'class="tag[^"]*">([^<]*)', pages))
    assert len(tags) > 6
    assert [tag for tag in tags if not all(word in guide for word in tag.lower().split())] == []
