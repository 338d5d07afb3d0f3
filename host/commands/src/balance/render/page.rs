//! The findings as one HTML page, which needs no other file and runs no script.

use super::Section;
use crate::balance::findings::{Endings, Findings, Measure, Row};
use crate::balance::statistics::Estimate;
use emberkeep_files::html;
use std::collections::BTreeSet;

const STYLE: &str = include_str!("page.css");
/// The classes of the two arms.
const SIDES: [&str; 2] = ["without", "with"];
/// The most bars in the chart of depths. Past it, depths are taken several at a time.
const MAX_BARS: u32 = 12;

impl Findings {
    /// Is near the start of each page.
    pub(crate) const PAGE_MARK: &str = "'unsafe-inline'\"><title>Balance";

    /// The whole page.
    pub fn page(&self) -> String {
        let title = self.against.as_ref().map_or("Balance".into(), |id| format!("Balance: {id}"));
        let (title, conditions) = (html(&title), html(&self.conditions()));
        let sections = self.sections();
        let cards = sections[0].rows.iter().map(|row| self.card(row)).collect::<String>();
        let tables = sections[1..].iter().map(|it| self.section(it)).collect::<String>();
        let (verdict, endings, method) = (self.verdict_box(), self.endings_chart(), self.method());
        format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
             <title>{title}</title>\n<style>\n{STYLE}</style></head>\n<body><main>\n\
             <header><p class=\"brand\">Emberkeep</p><h1>{title}</h1>\
             <p>The bot played {conditions}. Ranges and whiskers are 95% intervals.</p></header>\n\
             {verdict}<div class=\"cards\">{cards}</div>\n{endings}{tables}{method}</main></body></html>\n"
        )
    }

    fn verdict_box(&self) -> String {
        let Some(verdict) = self.verdict() else { return String::new() };
        let items = self.real_changes().map(|(row, _)| {
            let what = match row.measure {
                Measure::TimeToKill => "Time to kill ",
                Measure::DamagePerEnemy => "Damage from each ",
                _ => "",
            };
            let [from, to] = [row.estimate, row.against].map(|it| row.figures(it, false).0);
            format!("<li>{what}{}: <b>{from} → {to}</b></li>", html(row.label()))
        });
        let (verdict, items) = (html(&verdict), items.collect::<String>());
        format!("<section class=\"verdict\"><h2>{verdict}</h2><ul>{items}</ul></section>\n")
    }

    fn estimates(&self, row: &Row) -> impl Iterator<Item = (&'static str, Option<Estimate>)> {
        SIDES.into_iter().zip([row.estimate, row.against]).take(self.plan.arms.len())
    }

    fn card(&self, row: &Row) -> String {
        let figures = self.estimates(row).map(|(side, estimate)| {
            let (value, range) = row.figures(estimate, false);
            let name = if self.against.is_some() {
                format!("<small>{side}</small>")
            } else {
                String::new()
            };
            format!("<p class=\"{side}\">{name}<b>{value}</b><small>{range}</small></p>")
        });
        let (label, figures, change) = (row.label(), figures.collect::<String>(), change(row));
        format!("<section><h3>{label}</h3><div>{figures}</div><p>{change}</p></section>")
    }

    fn legend(&self) -> String {
        let sides = self.sides().into_iter().zip(SIDES).map(|((name, endings), side)| {
            format!("<li><i class=\"{side}\"></i>{}: {}</li>", html(&name), endings.describe())
        });
        format!("<ul class=\"legend\">{}</ul>", sides.collect::<String>())
    }

    fn endings_chart(&self) -> String {
        let sides = Vec::from_iter(self.sides().into_iter().map(|(_, endings)| endings));
        let depths = BTreeSet::from_iter(sides.iter().flat_map(|it| it.stopped_at.keys().copied()));
        let mut groups = Vec::new();
        if let Some((&first, &last)) = depths.first().zip(depths.last()) {
            let step = (last - first) / MAX_BARS + 1;
            for from in (first..=last).step_by(step as usize) {
                let to = from.saturating_add(step - 1);
                let label =
                    if step == 1 { format!("Depth {from}") } else { format!("{from}–{to}") };
                let count =
                    |it: &&Endings| it.stopped_at.range(from..=to).map(|(_, count)| count).sum();
                groups.push((label, Vec::<u32>::from_iter(sides.iter().map(count))));
            }
        }
        groups.push(("Won".into(), sides.iter().map(|it| it.won).collect()));
        let tallest =
            groups.iter().flat_map(|(_, counts)| counts).fold(1, |most, it| most.max(*it));
        let groups = groups.iter().map(|(label, counts)| {
            let bars = counts.iter().zip(SIDES).map(|(&count, side)| {
                let height = 100.0 * f64::from(count) / f64::from(tallest);
                format!("<i class=\"{side}\" style=\"height:{height:.1}%\"><b>{count}</b></i>")
            });
            format!("<li><div>{}</div>{label}</li>", bars.collect::<String>())
        });
        let (legend, groups) = (self.legend(), groups.collect::<String>());
        format!(
            "<section><h2>Where runs ended</h2>{legend}<ol class=\"bars\">{groups}</ol></section>\n"
        )
    }

    fn section(&self, section: &Section<'_>) -> String {
        let (axis, compares) = (Axis::of(&section.rows), self.against.is_some());
        let has_changes = section.rows.iter().any(|row| row.change.is_some());
        let rows = section.rows.iter().map(|row| {
            let figures = self.estimates(row).map(|(_, estimate)| {
                let (value, range) = row.figures(estimate, false);
                format!("<td><b>{value}</b><small>{range}</small></td>")
            });
            let change = if has_changes { format!("<td>{}</td>", change(row)) } else { String::new() };
            format!(
                "<tr><th scope=\"row\">{}</th><td>{}</td>{}<td class=\"plot\">{}</td>{change}</tr>\n",
                html(row.label()),
                row.runs(compares),
                figures.collect::<String>(),
                self.plot(row, &axis),
            )
        });
        let heads = match compares {
            true => "<th><i class=\"without\"></i>Without</th><th><i class=\"with\"></i>With</th>",
            false => "<th>Figure</th>",
        };
        let labels = axis.marks().map(|(at, mark)| {
            let text =
                if axis.is_rate { format!("{}%", 100.0 * mark) } else { (mark as f32).to_string() };
            format!("<text x=\"{at:.1}%\" y=\"12\">{text}</text>")
        });
        format!(
            "<section><h2>{}</h2><p>{}</p><div class=\"scroll\"><table><thead><tr><td></td><th>Runs</th>{heads}\
             <th class=\"plot\"><svg height=\"16\">{}</svg></th>{}</tr></thead>\n<tbody>{}</tbody></table></div></section>\n",
            section.title,
            section.note,
            labels.collect::<String>(),
            if has_changes { "<th>Change</th>" } else { "" },
            rows.collect::<String>(),
        )
    }

    fn plot(&self, row: &Row, axis: &Axis) -> String {
        let grid = axis.marks().map(|(x, _)| {
            format!("<line class=\"grid\" x1=\"{x:.1}%\" x2=\"{x:.1}%\" y2=\"100%\"/>")
        });
        let marks = self.estimates(row).zip(1..).filter_map(|((side, estimate), place)| {
            let Estimate { value, interval, .. } = estimate?;
            let [low, high] = interval.unwrap_or([value; 2]).map(|it| axis.place(it));
            let (x, y) = (axis.place(value), 100 * place / (self.plan.arms.len() + 1));
            Some(format!(
                "<g class=\"{side}\"><line x1=\"{low:.1}%\" x2=\"{high:.1}%\" y1=\"{y}%\" y2=\"{y}%\"/>\
                 <circle cx=\"{x:.1}%\" cy=\"{y}%\" r=\"4\"/></g>"
            ))
        });
        format!(
            "<svg height=\"42\" aria-hidden=\"true\">{}</svg>",
            grid.chain(marks).collect::<String>()
        )
    }

    fn method(&self) -> String {
        let mods = self.plan.arms.last().into_iter().flat_map(|arm| &arm.mods);
        let mods =
            html(&Vec::from_iter(mods.map(|it| format!("{} {}", it.id, it.version))).join(", "));
        let tests = self.against.as_ref().map_or("", |_| {
            " A difference is real if swapping the two sides of each seed at random would seldom give \
             one as large: p is under 0.05 after Holm's correction for every comparison on this page. \
             Intervals are not corrected, so one may leave out zero and yet not be real."
        });
        format!(
            "<footer><p>The run is the unit of sampling, and runs were stopped at {} ticks.{tests}</p>\
             <p>Emberkeep {}, with {mods}.</p></footer>\n",
            self.plan.ticks,
            html(&self.plan.game),
        )
    }
}

fn change(row: &Row) -> String {
    let Some(change) = row.change else { return String::new() };
    let (value, range) = row.figures(Some(change.difference), true);
    let mark = match change.real {
        true => format!(" <mark>real, {}</mark>", html(&change.odds())),
        false if change.difference.value == 0.0 => String::new(),
        false => " <span>may be luck</span>".into(),
    };
    format!("<b>{value}</b>{mark}<small>{range}</small>")
}

/// The scale of a table's plots: from zero, or by powers of ten where a boss would dwarf the rest.
struct Axis {
    marks: Vec<f64>,
    is_logarithmic: bool,
    is_rate: bool,
}

impl Axis {
    fn of(rows: &[&Row]) -> Self {
        let is_rate = rows.iter().all(|row| row.measure.is_rate());
        let values =
            rows.iter().flat_map(|row| [row.estimate, row.against]).flatten().map(|it| it.value);
        let positive = Vec::from_iter(values.filter(|it| *it > 0.0));
        let least = positive.iter().copied().reduce(f64::min).unwrap_or(1.0);
        let most = positive.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let is_logarithmic = !is_rate && most > 20.0 * least;
        let marks = if is_rate {
            vec![0.0, 0.25, 0.5, 0.75, 1.0]
        } else if is_logarithmic {
            let top = most.log10().ceil() as i32;
            ((least.log10().floor() as i32).max(top - 5)..=top).map(|it| 10_f64.powi(it)).collect()
        } else {
            let unit = 10_f64.powf((most / 3.0).log10().floor());
            let step =
                [1.0, 2.0, 5.0].into_iter().find(|it| 3.0 * it * unit >= most).unwrap_or(10.0)
                    * unit;
            (0..=4).map(|it| f64::from(it) * step).collect()
        };
        Self { marks, is_logarithmic, is_rate }
    }

    /// How far along a value is, in per cent. One past an end is drawn at it.
    fn place(&self, value: f64) -> f64 {
        let (first, last) = (self.marks[0], self.marks[self.marks.len() - 1]);
        let value = value.clamp(first, last);
        100.0
            * if self.is_logarithmic {
                (value / first).ln() / (last / first).ln()
            } else {
                value / last
            }
    }

    fn marks(&self) -> impl Iterator<Item = (f64, f64)> {
        self.marks.iter().map(|&mark| (self.place(mark), mark))
    }
}
