//! The look of the window, and the small widgets that several views share.

use eframe::egui::{
    self, Button, Color32, Context, Frame, Margin, RichText, Stroke, TextStyle, Ui, vec2,
};
use regtint::Location;
use regtint_draw::palette::{self, Rgb, Theme};
use regtint_formats::Instance;

pub(crate) fn theme(theme: egui::Theme) -> Theme {
    match theme {
        egui::Theme::Light => Theme::LIGHT,
        egui::Theme::Dark => Theme::DARK,
    }
}

pub(crate) fn color(Rgb([r, g, b]): Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// Gives the panels the colours of the drawing.
pub(crate) fn install(context: &Context) {
    for which in [egui::Theme::Light, egui::Theme::Dark] {
        let theme = theme(which);
        let shade = |share| color(theme.background.blend(theme.line, share));
        context.style_mut_of(which, |style| {
            style.spacing.item_spacing = vec2(8.0, 6.0);
            style.spacing.button_padding = vec2(7.0, 3.0);
            style.interaction.selectable_labels = false;
            for text in [TextStyle::Body, TextStyle::Button] {
                style.text_styles.entry(text).and_modify(|font| font.size = 14.0);
            }
            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill) = (shade(0.07), shade(0.07));
            visuals.extreme_bg_color = color(theme.background);
            visuals.weak_text_color = Some(color(theme.text.blend(theme.background, 0.3)));
            visuals.widgets.noninteractive.bg_stroke.color = shade(0.25);
            visuals.widgets.noninteractive.fg_stroke.color = color(theme.text);
            visuals.widgets.inactive.fg_stroke.color = color(theme.text);
            visuals.widgets.inactive.weak_bg_fill = shade(0.2);
            visuals.widgets.inactive.bg_fill = shade(0.28);
        });
    }
}

pub(crate) fn side_frame(ui: &Ui) -> Frame {
    Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(14, 4))
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(12.0);
    ui.label(RichText::new(text.to_uppercase()).size(11.5).extra_letter_spacing(1.0).weak());
}

/// A button in the colour of `location`, which shows its number.
pub(super) fn swatch(instance: &Instance, location: Location, theme: &Theme) -> Button<'static> {
    let (text, fill, outline) = match location.register() {
        Some(register) => (instance.register_name(register), palette::fill(register), Stroke::NONE),
        None => ("mem".to_owned(), theme.background, Stroke::new(1.0, color(theme.text))),
    };
    let text = RichText::new(text).monospace().color(color(fill.ink()));
    Button::new(text).fill(color(fill)).stroke(outline).corner_radius(10).min_size(vec2(42.0, 20.0))
}
