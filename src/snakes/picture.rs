//! A board and its route as a picture.

use std::f64::consts::PI;

use snakejudge::{Board, Jump, Square};

use super::explain::{Journey, position};
use crate::suite::FileSignature;

pub const SIGNATURE: FileSignature = FileSignature { extension: "svg", mark: "<svg" };

const CELL: f64 = 76.0;
const MARGIN: f64 = 20.0;
const HEADER: f64 = 60.0;
const FOOTER: f64 = 52.0;

pub const SIZE: (f64, f64) = (2.0 * MARGIN + 10.0 * CELL, HEADER + 10.0 * CELL + FOOTER);

const INK: &str = "#2b2a28";
const BLUE: &str = "#1d5fd1";
const WOOD: &str = "#1f7a4d";
const SCALES: [&str; 3] = ["#d1453b", "#c2347a", "#d9731a"];

type Point = (f64, f64);

pub fn picture(board: &Board) -> String {
    let journey = Journey::of(board);
    let squares = || (1..=100).filter_map(Square::new);
    let jumps = squares()
        .map(|start| Jump::new(start, board.destination(start)))
        .filter(|jump| jump.start() != jump.end());
    let (taken, others): (Vec<Jump>, Vec<Jump>) =
        jumps.partition(|jump| journey.moves.iter().any(|step| step.landed() == jump.start()));
    // The more jumps there are, the more those off the route step back.
    let faded = (0.75 - others.len() as f64 * 0.016).max(0.3);

    let (width, height) = SIZE;
    let headline = &journey.headline;
    let parts = [
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">"
        ),
        format!("<title>Snakes and Ladders. {headline}.</title>"),
        format!(r#"<rect width="{width}" height="{height}" rx="12" fill="white"/>"#),
        format!(
            "<text x=\"{MARGIN}\" y=\"39\" font-size=\"21\" font-weight=\"bold\" \
             fill=\"{INK}\">{headline}</text>"
        ),
        squares().map(|square| cell(square, journey.touches(square))).collect(),
        format!(
            r#"<g opacity="{faded:.2}">{}</g>"#,
            others.iter().map(|&other| jump(other)).collect::<String>()
        ),
        taken.iter().map(|&taken| jump(taken)).collect(),
        route(&journey),
        squares().map(|square| labels(square, board.destination(square))).collect(),
        legend(height - FOOTER / 2.0),
        "</svg>\n".to_owned(),
    ];
    parts.join("\n")
}

fn corner(square: Square) -> Point {
    let (row, column) = position(square);
    (MARGIN + f64::from(column) * CELL, HEADER + f64::from(row) * CELL)
}

/// Where jumps start and end: below the square's number, and above the route.
fn anchor(square: Square) -> Point {
    let (x, y) = corner(square);
    (x + CELL / 2.0, y + CELL * 0.52)
}

fn cell(square: Square, on_route: bool) -> String {
    let (x, y) = corner(square);
    let fill =
        if on_route { "#d6e5ff" } else { ["#f3ecdc", "#fdfaf2"][usize::from(square.get() % 2)] };
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{CELL}\" height=\"{CELL}\" fill=\"{fill}\" \
         stroke=\"#d8cfb8\"/>\n"
    )
}

/// The square's number, and where its jump leads: a crowded board can be read without tracing.
fn labels(square: Square, end: Square) -> String {
    let (x, y) = corner(square);
    let text = |x: f64, align: &str, color: &str, words: String| {
        let place = format!(
            r#"x="{x}" y="{}" text-anchor="{align}" font-size="14" font-weight="bold""#,
            y + 18.0
        );
        format!(
            "<text {place} fill=\"{color}\" stroke=\"#fdfaf2\" stroke-width=\"3\" \
             paint-order=\"stroke\">{words}</text>\n"
        )
    };
    let (arrow, color) = if end > square { ('↑', WOOD) } else { ('↓', SCALES[0]) };
    let leads =
        (end != square).then(|| text(x + CELL - 5.0, "end", color, format!("{arrow}{end}")));
    text(x + 6.0, "start", INK, square.to_string()) + &leads.unwrap_or_default()
}

fn jump(jump: Jump) -> String {
    let (from, to) = (anchor(jump.start()), anchor(jump.end()));
    if jump.start() < jump.end() {
        ladder(from, to)
    } else {
        snake(from, to, SCALES[usize::from(jump.start().get()) % SCALES.len()])
    }
}

/// The opening of a group in which `from` is the origin and `to` lies along x, and how far.
fn along(from: Point, to: Point) -> (String, f64) {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    (
        format!(
            r#"<g transform="translate({:.1} {:.1}) rotate({:.1})">"#,
            from.0,
            from.1,
            libm::atan2(dy, dx).to_degrees()
        ),
        libm::hypot(dx, dy),
    )
}

fn ladder(from: Point, to: Point) -> String {
    let (group, length) = along(from, to);
    let count = (length / 17.0).round();
    let rungs: String = (0..count as u32)
        .map(|rung| format!("M{:.1} -8v16", (f64::from(rung) + 0.5) * length / count))
        .collect();
    format!(
        "{group}<path d=\"M0 -8H{length:.1}M0 8H{length:.1}{rungs}\" fill=\"none\" \
         stroke=\"{WOOD}\" stroke-width=\"3\"/></g>\n"
    )
}

fn snake(head: Point, tail: Point, color: &str) -> String {
    let (group, length) = along(head, tail);
    let (bends, steps) = ((length / 75.0).round().max(2.0), (length / 7.0).max(16.0) as u32);
    let edge = |step: u32, side: f64| {
        let part = f64::from(step) / f64::from(steps);
        let thickness = 1.0 + 5.0 * (1.0 - part.powi(3));
        format!(
            "{:.1},{:.1}",
            part * length,
            (length / 12.0).min(11.0) * libm::sin(part * bends * PI) + side * thickness
        )
    };
    let outline: Vec<String> = (0..=steps)
        .map(|step| edge(step, 1.0))
        .chain((0..=steps).rev().map(|step| edge(step, -1.0)))
        .collect();
    let body =
        format!(r#"<polygon points="{}" fill="{color}" stroke="white"/>"#, outline.join(" "));
    let head = format!(
        "<path d=\"M-13 0h-6l-4 -3m4 3l-4 3\" fill=\"none\" stroke=\"{color}\" \
         stroke-width=\"1.5\"/><ellipse rx=\"14\" ry=\"10\" fill=\"{color}\"/>"
    );
    let eyes = [-4.5, 4.5].map(|y| format!(
            r#"<circle cx="-4" cy="{y}" r="2.2" fill="{INK}" stroke="white" stroke-width="1.5"/>"#
)).concat();
    format!("{group}{body}{head}{eyes}</g>\n")
}

/// Each roll as a line through the squares that it passes, ending in its number.
fn route(journey: &Journey) -> String {
    // Below the anchor, so that a roll's number hides no snake's head.
    let track = |square| (anchor(square).0, anchor(square).1 + 22.0);
    let (mut lines, mut numbers) = (String::new(), String::new());
    for (number, step) in (1..).zip(&journey.moves) {
        let passed = (step.from().get()..=step.landed().get()).filter_map(Square::new).map(track);
        let points: Vec<String> = passed.map(|(x, y)| format!("{x},{y:.1}")).collect();
        let (x, y) = track(step.from());
        lines += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{BLUE}\" stroke-width=\"4\"/>",
            points.join(" ")
        );
        lines += &format!("<circle cx=\"{x}\" cy=\"{y:.1}\" r=\"6\" fill=\"{BLUE}\"/>\n");
        numbers += &roll_number(track(step.landed()), number);
    }
    lines + &numbers
}

fn roll_number((x, y): Point, number: usize) -> String {
    let disc = format!(
        r#"<circle cx="{x}" cy="{y:.1}" r="12" fill="{BLUE}" stroke="white" stroke-width="2"/>"#
    );
    format!(
        "{disc}<text x=\"{x}\" y=\"{:.1}\" text-anchor=\"middle\" font-size=\"13\" \
         font-weight=\"bold\" fill=\"white\">{number}</text>\n",
        y + 4.6
    )
}

fn legend(y: f64) -> String {
    let caption = |x: f64, words: &str| {
        format!(r#"<text x="{x}" y="{}" font-size="14" fill="{INK}">{words}</text>"#, y + 5.0)
    };
    [
        roll_number((34.0, y), 1),
        caption(54.0, "where a roll lands"),
        ladder((210.0, y), (262.0, y)),
        caption(274.0, "ladder"),
        snake((372.0, y), (432.0, y), SCALES[0]),
        caption(444.0, "snake"),
        caption(530.0, "pale jumps are off the route"),
    ]
    .concat()
}
