//! Graph files as people really save them, and as they get them wrong.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regtint_formats::graph::{self, GraphFile, Header};
use regtint_formats::{Diagnostic, Source};

fn read_as(name: &str, bytes: impl AsRef<[u8]>, header: Header) -> Result<GraphFile, Diagnostic> {
    graph::read(&Source::decode(name, bytes.as_ref()).unwrap(), header)
}

/// The names, then the edges, then each note's line.
fn outline(file: &GraphFile) -> String {
    let instance = &file.instances[0];
    let names = instance.names.iter().map(|(_, name)| name.to_owned());
    let edges = instance
        .graph
        .edges()
        .map(|(a, b)| format!("{}-{}", &instance.names[a], &instance.names[b]));
    let notes = file.notes.iter().map(|note| format!("{}@{}", note.severity, note.line.unwrap()));
    names.chain(edges).chain(notes).collect::<Vec<_>>().join("|")
}

#[track_caller]
fn reads(bytes: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(outline(&read_as("g", bytes, Header::Detect).unwrap()), expected);
}

#[track_caller]
fn refuses(bytes: impl AsRef<[u8]>, line: usize, cause: &str) {
    let message = read_as("g", bytes, Header::Detect).unwrap_err().to_string();
    assert!(message.starts_with(&format!("g:{line}: ")) && message.contains(cause), "{message}");
}

#[test]
fn every_spelling_of_a_csv_gives_the_same_graph() {
    const GRAPH: &str = "a|é|c|lone|a-é|é-c";
    for text in [
        "a,é\né,c\nlone",
        "a,é\r\né,c\r\nlone\r\n",
        "a,é\ré,c\rlone\r",
        "\u{feff}a;é\né;c\nlone;\n",
        "a,é\ne\u{301},c\nlone",
        "a\té\né\tc\nlone\n",
        "sep=;\r\na;é\né;c\nlone\n",
        "\"a\",\"é\"\n\"é\", \"c\"\n\"lone\"\n",
        " a , é\t\n\n,,\né,\u{a0}c,,\n \nlone,\né,a\n",
    ] {
        reads(text, GRAPH);
    }
    let utf16 = || "\u{feff}a\té\r\né\tc\r\nlone".encode_utf16();
    reads(utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), GRAPH);
    reads(utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), GRAPH);
    reads("", "");
}

#[test]
fn quoted_names_keep_separators_and_line_ends() {
    reads("\"a,b\";c\nc;\"d;e\"\n", "a,b|c|d;e|a,b-c|c-d;e");
    reads("\"a\nb\",\"\"\"c\"\"\"\n\"x;y\"", "a\nb|\"c\"|x;y|a\nb-\"c\"");
}

#[test]
fn headers_and_titles_are_skipped_with_a_note() {
    reads("Source,TARGET\na,b", "a|b|a-b|note@1");
    reads("graph\n\nfrom;to\na;b", "a|b|a-b|note@1|note@3");
    reads("Loop one, version 2\nfrom;to\na;b", "a|b|a-b|note@1|note@2");
    reads("# From: cc\n# Date: today\na,b", "a|b|a-b|note@1|note@2");
    reads("My graph,\na,b", "a|b|a-b|note@1");
}

#[test]
fn a_leading_name_that_is_no_title_is_a_variable() {
    reads("graph\na,b", "graph|a|b|a-b");
    reads("my var\na,b\nb,my var", "my var|a|b|my var-b|a-b");
    reads("a,b\nfrom,to", "a|b|from|to|a-b|from-to");
}

#[test]
fn the_user_overrules_header_detection() {
    let forced = |text, header| outline(&read_as("g", text, header).unwrap());
    assert_eq!(forced("left,right\na,b", Header::Present), "a|b|a-b|note@1");
    assert_eq!(forced("a b\nfrom,to", Header::Absent), "a b|from|to|from-to");
}

#[test]
fn a_self_loop_adds_its_vertex_and_a_warning() {
    reads("a,b\nc,c\nc,c", "a|b|c|a-b|warning@2");
}

#[test]
fn ambiguous_rows_are_refused_with_their_line() {
    refuses("a,b\r\n\r\nb,c,d\r\n", 3, "third cell `d`");
    refuses("a,b\n,c", 2, "empty");
    refuses("a,b\nb,\"c\nc,d\n", 2, "not closed");
    refuses("a,b\nb,c\nc;d\n", 3, "not separated like");
    refuses("a b\nb c\nc a\n", 2, "no edges");
    refuses(b"a,b\n\xe9,\xe8\n", 2, "UTF-8");
    refuses(format!("a,{}", "b".repeat(3000)), 1, "longer than");
}

#[test]
fn too_many_vertices_are_refused() {
    let names: Vec<_> = (0..70_000).map(|n| format!("v{n}")).collect();
    refuses(names.join("\n"), 65_536, "more than 65,535");
    refuses("c big\np edge 65536 0\n", 2, "more than 65,535");
    refuses("p edge 99999999999999999999999 0\n", 1, "more than 65,535");
}

#[test]
fn dimacs_quirks_are_accepted() {
    const GRAPH: &str = "1|2|3|4|1-2|2-3";
    reads("c a comment, with a comma\np edge 4 2\ne 1 2\ne 2 3\n", GRAPH);
    reads(b"c caf\xe9\r\n\r\np  edges 4  1\r\ne 1\t2 \r\ne 2 1\r\nn 1 7\r\nc\r\ne 3 2", GRAPH);
    reads("p col 4 4\ne 1 2\ne 2 3\n", GRAPH);
    reads("p edge 2 2\ne 1 1\ne 1 2", "1|2|1-2|warning@2");
    reads("p edge 2 7\ne 1 2", "1|2|1-2|warning@1");
}

#[test]
fn bad_dimacs_is_refused_with_its_line() {
    refuses("p edge 2 1\ne 1 3", 2, "numbered 1 to 2");
    refuses("p edge 2 1\ne 0 1", 2, "numbered 1 to 2");
    refuses("p edge 2 1\n\ne 1", 3, "expected `e A B`");
    refuses("c no size\ne 1 2", 2, "expected `p edge V E`");
    refuses("p edge 2 1\np edge 2 1", 2, "second");
}

#[test]
fn names_that_begin_like_dimacs_are_still_csv() {
    reads("c,p\np,e\ne", "c|p|e|c-p|p-e");
    reads("c\tp\np\tedge\n", "c|p|edge|c-p|p-edge");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_text_is_read_or_refused_in_plain_words(
        text in "(p edge 3 1\n|sep=|from,to)?([ae123é,;\"\t\r\n \u{1b}]|e 1 2\n){0,30}",
    ) {
        match read_as("g", text, Header::Detect) {
            Ok(file) => prop_assert!(file.instances.iter().all(|i| i.graph.vertex_count() == i.names.len())),
            Err(error) => prop_assert!(error.line.is_some() && !error.to_string().contains('\x1b')),
        }
    }
}

#[test]
fn a_written_csv_reads_back_the_same() {
    for text in ["c\nfrom,to\nto,c\nlone", "x\n\"a b\"\n\"c;d\"", "=1+1,'=1+1\n\"a\"\"b\",-x", ""] {
        let mut original = read_as("g", text, Header::Absent).unwrap();
        let mut written = Vec::new();
        graph::write_csv(&mut written, &original.instances[0]).unwrap();
        assert!(!String::from_utf8_lossy(&written).contains("\"="));
        let again = read_as("g", written, Header::Detect).unwrap();
        original.notes.clone_from(&again.notes);
        assert_eq!((outline(&again), again.notes.len()), (outline(&original), 1));
    }
}
