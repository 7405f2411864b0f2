//! The three ways to open the user's own data: the file picker, dropping and pasting.

use leptos::{ev, html::Textarea, prelude::*};
use web_sys::{Element, File};

use crate::{
    state::*,
    ui::*,
    views::{
        self,
        data::mock,
        species::{names, reference},
    },
};

/// The file picker.
pub fn picker() -> AnyView {
    let data = expect_context::<Data>();
    file_button("button primary", "Open your files", move |files| {
        views::learn::take(data, files)
    })
}

/// Lists the kinds of file that can be opened, with an example of each.
pub fn guide(shown: RwSignal<bool>) -> AnyView {
    let kinds = [
        (
            "**Genes of known species**: FASTA, with species names in the headers or in a separate table. [Try 90 \
             species](?example=familiar&view=).",
            ">NR_112116 Bacillus subtilis",
        ),
        (
            "**ASVs or OTUs**: FASTA, with an optional count table and sample metadata, from QIIME 2, DADA2 or mothur. \
             [Try a study](?example=fuel-cells&view=).",
            "rep-seqs.qza  table.qza  metadata.tsv",
        ),
        (
            "**Isolates**: Sanger traces, as separate files or a zip, or their reads as FASTA. [Try a \
             plate](?example=plate&view=) or [48 isolates](?example=isolates&view=).",
            "iso1_27F.ab1  iso1_1492R.ab1",
        ),
        (
            "**Raw reads**: FASTQ as the sequencer wrote it. Open R1 and R2 together. [Simulate some](?view=simulator).",
            "soil_R1.fastq.gz  soil_R2.fastq.gz",
        ),
        (
            "**Genomes**: one assembly per file. The app extracts the 16S genes.",
            "GCF_000005845.2_genomic.fna.gz",
        ),
        (
            "**Another marker**, such as ITS or COI: FASTA with species names, for example from UNITE or BOLD.",
            ">strain7 Aspergillus niger",
        ),
    ];
    let kind = |(text, example)| view! { <div>{paragraph(text)} <code>{example}</code></div> };
    let mut blocks = vec![view! { <div class="kinds">{kinds.map(kind)}</div> }.into_any()];
    blocks.push(aside(
        "Drop the files anywhere on this page. They may be compressed. Nothing leaves your machine.",
    ));
    view! { <div class="panel stack guide" hidden=move || !shown.get()>{blocks}</div> }.into_any()
}

/// A box to paste or type sequences into.
pub fn paste_box(shown: RwSignal<bool>) -> AnyView {
    let data = expect_context::<Data>();
    let text = NodeRef::<Textarea>::new();
    let is_sent = StoredValue::new(false);
    let analyse = move || {
        if let Some(text) = text.get() {
            is_sent.set_value(true);
            data.open(pasted(&text.value()));
        }
    };
    // If the text is refused, the box stays open so that the user can correct it.
    Effect::new(move || {
        let phase = data.phase.get();
        if phase != Phase::Running && is_sent.get_value() {
            is_sent.set_value(false);
            shown.set(phase != Phase::Done);
        }
    });
    let area = view! {
        <textarea
            node_ref=text
            rows="7"
            spellcheck="false"
            placeholder=">isolate1;species=Bacillus_subtilis;\nTACGTAGGTGGCAAGCGTTGTCCGGAATTATTGGGCGTAAAGGG…"
        />
    };
    view! {
        <div class="panel stack" hidden=move || !shown.get()>
            {field("Sequences in FASTA format", area.into_any())}
            {controls(vec![button("Analyse", analyse), aside("Species names are optional. Nothing leaves your machine.")])}
        </div>
    }
    .into_any()
}

/// Handles files that are dropped, and files or FASTA text that are pasted, anywhere on the page.
pub fn drop_zone() -> AnyView {
    let data = expect_context::<Data>();
    let open = move |files: Vec<File>| match *untrack(views::current) == mock::VIEW {
        true => mock::take(data, files),
        false => views::learn::take(data, files),
    };
    let takes_reference =
        move || *views::current() == names::VIEW && !EMBED.is_set() && data.is_current();
    let dropped = move |files| match untrack(takes_reference) {
        true => reference::take(files),
        false => open(files),
    };
    // The browser fires `dragenter` on the new element before `dragleave` on the old one. So the drag has left
    // the page when this count is 0.
    let depth = RwSignal::new(0_u32);
    let has_files = |event: &ev::DragEvent| {
        event
            .data_transfer()
            .is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragenter, move |event| {
        depth.update(|depth| *depth += u32::from(has_files(&event)))
    });
    window_event_listener(ev::dragleave, move |_| {
        depth.update(|depth| *depth = depth.saturating_sub(1))
    });
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        depth.set(0);
        if has_files(&event) {
            event.prevent_default();
            give(event.data_transfer().and_then(|data| data.files()), dropped);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let in_field = matches!(
            event_target::<Element>(&event)
                .closest("textarea, input:not([type=file], [type=range])"),
            Ok(Some(_))
        );
        if let Some(clipboard) = event.clipboard_data().filter(|_| !in_field) {
            match clipboard.get_data("text") {
                Ok(text) if text.trim_start().starts_with('>') => open(pasted(&text)),
                _ => give(clipboard.files(), open),
            }
        }
    });
    live(move || {
        (depth.get() > 0).then(|| {
            let text = match takes_reference() {
                true => {
                    "Drop labelled sequences to use as the reference. They stay on your machine."
                }
                false => "Drop your files. They stay on your machine.",
            };
            view! { <div class="drop-zone">{text}</div> }.into_any()
        })
    })
}

fn pasted(text: &str) -> Vec<File> {
    let parts = js_sys::Array::of1(&text.into());
    Vec::from_iter(File::new_with_str_sequence(
        &parts,
        otulab::input::Source::PASTED,
    ))
}
