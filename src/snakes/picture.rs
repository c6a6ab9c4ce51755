//! Draws a board and its shortest route as an SVG image. All lengths are in pixels.

use std::f64::consts::PI;

use snakejudge::{Board, Jump, Square};

use super::route::{BestRoute, GRID_SIZE, all_squares, grid_position, jump_label};
use crate::suite::ReportSignature;

/// Recognises an existing file as a picture, which a new picture may replace.
pub const SIGNATURE: ReportSignature = &["<title>Snakes and Ladders. "];

const CELL_SIZE: f64 = 76.0;
const SIDE_MARGIN: f64 = 20.0;
const HEADER_HEIGHT: f64 = 60.0;
const FOOTER_HEIGHT: f64 = 52.0;
const BOARD_SIZE: f64 = GRID_SIZE as f64 * CELL_SIZE;

pub const WIDTH: f64 = 2.0 * SIDE_MARGIN + BOARD_SIZE;
pub const HEIGHT: f64 = HEADER_HEIGHT + BOARD_SIZE + FOOTER_HEIGHT;

const TEXT_COLOUR: &str = "#2b2a28";
const ROUTE_COLOUR: &str = "#1d5fd1";
const LADDER_COLOUR: &str = "#1f7a4d";
/// Snakes get different colours so that two snakes that cross can be told apart.
const SNAKE_COLOURS: [&str; 3] = ["#d1453b", "#c2347a", "#d9731a"];
const VISITED_SQUARE_COLOUR: &str = "#d6e5ff";
const EVEN_SQUARE_COLOUR: &str = "#f3ecdc";
const ODD_SQUARE_COLOUR: &str = "#fdfaf2";

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

pub fn draw_svg(board: &Board) -> String {
    let route = BestRoute::find(board);
    let headline = &route.headline;

    let (used_jumps, unused_jumps): (Vec<Jump>, Vec<Jump>) = all_squares()
        .map(|start| Jump::new(start, board.destination(start)))
        .filter(|jump| jump.start() != jump.end())
        .partition(|jump| route.roll_landing_on(jump.start()).is_some());
    // The more unused jumps there are, the paler they are drawn, so that the route stands out.
    let unused_opacity = (0.75 - unused_jumps.len() as f64 * 0.016).max(0.3);

    // Each element is drawn on top of the elements before it.
    let elements = [
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{HEIGHT}\" \
             viewBox=\"0 0 {WIDTH} {HEIGHT}\" font-family=\"Helvetica, Arial, sans-serif\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">"
        ),
        format!("<title>Snakes and Ladders. {headline}.</title>"),
        format!(r#"<rect width="{WIDTH}" height="{HEIGHT}" rx="12" fill="white"/>"#),
        format!(
            "<text x=\"{SIDE_MARGIN}\" y=\"39\" font-size=\"21\" font-weight=\"bold\" \
             fill=\"{TEXT_COLOUR}\">{headline}</text>"
        ),
        all_squares().map(|square| draw_square(square, &route)).collect(),
        format!(r#"<g opacity="{unused_opacity:.2}">{}</g>"#, draw_jumps(&unused_jumps)),
        draw_jumps(&used_jumps),
        draw_route(&route),
        all_squares().map(|square| draw_labels(board, square)).collect(),
        draw_legend(),
        "</svg>\n".to_owned(),
    ];
    elements.join("\n")
}

fn top_left_corner(square: Square) -> Point {
    let (row, column) = grid_position(square);
    Point {
        x: SIDE_MARGIN + f64::from(column) * CELL_SIZE,
        y: HEADER_HEIGHT + f64::from(row) * CELL_SIZE,
    }
}

/// A jump starts and ends below the square's number.
fn jump_anchor(square: Square) -> Point {
    let corner = top_left_corner(square);
    Point { x: corner.x + CELL_SIZE / 2.0, y: corner.y + CELL_SIZE * 0.52 }
}

/// The route passes lower still, so that the number of a roll never hides a snake's head.
fn route_anchor(square: Square) -> Point {
    let Point { x, y } = jump_anchor(square);
    Point { x, y: y + 22.0 }
}

fn draw_square(square: Square, route: &BestRoute) -> String {
    let Point { x, y } = top_left_corner(square);
    let fill = if route.visits(square) {
        VISITED_SQUARE_COLOUR
    } else if square.get().is_multiple_of(2) {
        EVEN_SQUARE_COLOUR
    } else {
        ODD_SQUARE_COLOUR
    };
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{CELL_SIZE}\" height=\"{CELL_SIZE}\" fill=\"{fill}\" \
         stroke=\"#d8cfb8\"/>\n"
    )
}

/// A jump's start also names its end, which on a crowded board saves following it by eye.
fn draw_labels(board: &Board, square: Square) -> String {
    let corner = top_left_corner(square);
    let baseline = corner.y + 18.0;
    let draw_label = |x: f64, alignment: &str, colour: &str, text: String| {
        format!(
            "<text x=\"{x}\" y=\"{baseline}\" text-anchor=\"{alignment}\" font-size=\"14\" \
             font-weight=\"bold\" fill=\"{colour}\" stroke=\"#fdfaf2\" stroke-width=\"3\" \
             paint-order=\"stroke\">{text}</text>\n"
        )
    };

    let mut svg = draw_label(corner.x + 6.0, "start", TEXT_COLOUR, square.to_string());
    let end = board.destination(square);
    if end != square {
        let colour = if end > square { LADDER_COLOUR } else { SNAKE_COLOURS[0] };
        svg += &draw_label(corner.x + CELL_SIZE - 5.0, "end", colour, jump_label(square, end));
    }
    svg
}

fn draw_jumps(jumps: &[Jump]) -> String {
    let draw = |jump: &Jump| {
        let (start, end) = (jump_anchor(jump.start()), jump_anchor(jump.end()));
        let colour = SNAKE_COLOURS[usize::from(jump.start().get()) % SNAKE_COLOURS.len()];
        if jump.start() < jump.end() {
            draw_ladder(start, end)
        } else {
            draw_snake(start, end, colour)
        }
    };
    jumps.iter().map(draw).collect()
}

fn distance(from: Point, to: Point) -> f64 {
    libm::hypot(to.x - from.x, to.y - from.y)
}

/// Moves and rotates `shape`, which is drawn from the origin along the x axis, so that it starts
/// at `from` and points towards `to`.
fn place_shape(shape: &str, from: Point, to: Point) -> String {
    let angle = libm::atan2(to.y - from.y, to.x - from.x).to_degrees();
    let Point { x, y } = from;
    format!("<g transform=\"translate({x:.1} {y:.1}) rotate({angle:.1})\">{shape}</g>\n")
}

fn draw_ladder(bottom: Point, top: Point) -> String {
    const RUNG_SPACING: f64 = 17.0;

    let length = distance(bottom, top);
    let rung_count = (length / RUNG_SPACING).round();
    let rungs: String = (0..rung_count as u32)
        .map(|rung| format!("M{:.1} -8v16", (f64::from(rung) + 0.5) * length / rung_count))
        .collect();
    let shape = format!(
        "<path d=\"M0 -8H{length:.1}M0 8H{length:.1}{rungs}\" fill=\"none\" \
         stroke=\"{LADDER_COLOUR}\" stroke-width=\"3\"/>"
    );
    place_shape(&shape, bottom, top)
}

fn draw_snake(head: Point, tail: Point, colour: &str) -> String {
    let outline = snake_outline(distance(head, tail));
    let mut shape = format!(r#"<polygon points="{outline}" fill="{colour}" stroke="white"/>"#);

    // The path is the forked tongue, and the ellipse is the head.
    shape += &format!(
        "<path d=\"M-13 0h-6l-4 -3m4 3l-4 3\" fill=\"none\" stroke=\"{colour}\" \
         stroke-width=\"1.5\"/><ellipse rx=\"14\" ry=\"10\" fill=\"{colour}\"/>"
    );
    for eye_y in [-4.5, 4.5] {
        shape += &format!(
            "<circle cx=\"-4\" cy=\"{eye_y}\" r=\"2.2\" fill=\"{TEXT_COLOUR}\" stroke=\"white\" \
             stroke-width=\"1.5\"/>"
        );
    }
    place_shape(&shape, head, tail)
}

/// A snake's body is a sine wave along the x axis that gets thinner towards the tail.
fn snake_outline(length: f64) -> String {
    const BEND_LENGTH: f64 = 75.0;
    const SEGMENT_LENGTH: f64 = 7.0;

    let bend_count = (length / BEND_LENGTH).round().max(2.0);
    let segment_count = (length / SEGMENT_LENGTH).max(16.0) as u32;
    let amplitude = (length / 12.0).min(11.0);

    // `side` is 1 for one edge of the body and -1 for the other.
    let edge_point = |segment: u32, side: f64| {
        let progress = f64::from(segment) / f64::from(segment_count);
        let half_width = 1.0 + 5.0 * (1.0 - progress.powi(3));
        let x = progress * length;
        let y = amplitude * libm::sin(progress * bend_count * PI) + side * half_width;
        format!("{x:.1},{y:.1}")
    };
    let head_to_tail = (0..=segment_count).map(|segment| edge_point(segment, 1.0));
    let tail_to_head = (0..=segment_count).rev().map(|segment| edge_point(segment, -1.0));
    head_to_tail.chain(tail_to_head).collect::<Vec<_>>().join(" ")
}

/// Draws each roll as a line through the squares that it passes, with its number at the end.
fn draw_route(route: &BestRoute) -> String {
    let mut lines = String::new();
    let mut roll_numbers = String::new();
    for (roll_number, step) in (1..).zip(&route.moves) {
        let points: Vec<String> = (step.from().get()..=step.landed().get())
            .filter_map(Square::new)
            .map(route_anchor)
            .map(|Point { x, y }| format!("{x},{y:.1}"))
            .collect();
        lines += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{ROUTE_COLOUR}\" stroke-width=\"4\"/>",
            points.join(" ")
        );

        let Point { x, y } = route_anchor(step.from());
        lines += &format!("<circle cx=\"{x}\" cy=\"{y:.1}\" r=\"6\" fill=\"{ROUTE_COLOUR}\"/>\n");
        roll_numbers += &draw_roll_number(route_anchor(step.landed()), roll_number);
    }
    // The numbers come last so that no line covers one.
    lines + &roll_numbers
}

fn draw_roll_number(Point { x, y }: Point, roll_number: usize) -> String {
    let baseline = y + 4.6;
    format!(
        "<circle cx=\"{x}\" cy=\"{y:.1}\" r=\"12\" fill=\"{ROUTE_COLOUR}\" stroke=\"white\" \
         stroke-width=\"2\"/><text x=\"{x}\" y=\"{baseline:.1}\" text-anchor=\"middle\" \
         font-size=\"13\" font-weight=\"bold\" fill=\"white\">{roll_number}</text>\n"
    )
}

fn draw_legend() -> String {
    let y = HEIGHT - FOOTER_HEIGHT / 2.0;
    let baseline = y + 5.0;
    let draw_caption = |x: f64, text: &str| {
        format!(r#"<text x="{x}" y="{baseline}" font-size="14" fill="{TEXT_COLOUR}">{text}</text>"#)
    };
    [
        draw_roll_number(Point { x: 34.0, y }, 1),
        draw_caption(54.0, "where a roll lands"),
        draw_ladder(Point { x: 210.0, y }, Point { x: 262.0, y }),
        draw_caption(274.0, "ladder"),
        draw_snake(Point { x: 372.0, y }, Point { x: 432.0, y }, SNAKE_COLOURS[0]),
        draw_caption(444.0, "snake"),
        draw_caption(530.0, "pale ones are not on the route"),
    ]
    .concat()
}
