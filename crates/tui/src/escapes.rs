//! Reads the styles in what commands and extensions have written for a terminal.

use crate::text::{Line, PLAIN};
use anstyle::{Ansi256Color, Color, Effects, RgbColor, Style};

impl Line {
    /// Reads a line that was meant for a terminal. Colour and emphasis are understood, and all else is dropped.
    pub fn decode(text: &str) -> Self {
        let (mut parser, mut decoder) = (<anstyle_parse::Parser>::default(), Decoder::default());
        // A progress bar draws over itself.
        let last = text.rsplit('\r').find(|it| !it.is_empty()).unwrap_or_default();
        last.bytes().for_each(|byte| parser.advance(&mut decoder, byte));
        decoder.line
    }
}

#[derive(Default)]
struct Decoder {
    line: Line,
    style: Style,
}

impl anstyle_parse::Perform for Decoder {
    fn print(&mut self, letter: char) {
        self.line.push(self.style, letter.encode_utf8(&mut [0; 4]));
    }

    fn execute(&mut self, byte: u8) {
        if byte == b'\t' {
            self.print('\t');
        }
    }

    fn csi_dispatch(&mut self, params: &anstyle_parse::Params, _: &[u8], _: bool, action: u8) {
        let mut codes = params.iter().flatten().map(|code| *code as u8).filter(|_| action == b'm');
        while let Some(code) = codes.next() {
            let style = self.style;
            let named = |index: u8| Ansi256Color(index).into_ansi().map(Color::from);
            let without = |effects| style.effects(style.get_effects().remove(effects));
            let mut extended = || match codes.next()? {
                5 => Some(Color::from(Ansi256Color(codes.next()?))),
                _ => Some(RgbColor(codes.next()?, codes.next()?, codes.next()?).into()),
            };
            self.style = match code {
                0 => PLAIN,
                1 => style.bold(),
                2 => style.dimmed(),
                3 => style.italic(),
                4 => style.underline(),
                7 => style.invert(),
                9 => style.strikethrough(),
                22 => without(Effects::BOLD | Effects::DIMMED),
                23 => without(Effects::ITALIC),
                24 => without(Effects::UNDERLINE),
                27 => without(Effects::INVERT),
                29 => without(Effects::STRIKETHROUGH),
                30..=37 => style.fg_color(named(code - 30)),
                90..=97 => style.fg_color(named(code - 82)),
                38 => style.fg_color(extended()),
                39 => style.fg_color(None),
                40..=47 => style.bg_color(named(code - 40)),
                100..=107 => style.bg_color(named(code - 92)),
                48 => style.bg_color(extended()),
                49 => style.bg_color(None),
                _ => style,
            };
        }
    }
}
