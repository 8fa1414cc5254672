use career_agent::Library;
use fake_career::{Action, Faults, Stream as Pipe};
use pdf_extract::{
    Dictionary, Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream,
    dictionary,
};

use crate::world::{Folder, World};

trials! {
    pages_are_joined_and_ligatures_spelled_out,
    only_a_password_that_is_needed_to_open_it_is_an_obstacle,
    a_bad_pdf_is_listed_and_stops_nothing,
    the_reader_is_bounded_in_time_and_output,
}

/// A PDF with these operators on each page. `/Loop Do` draws a form that draws itself.
fn pdf(pages: &[&str]) -> Document {
    let mut pdf = Document::with_version("1.5");
    let (tree, form) = (pdf.new_object_id(), pdf.new_object_id());
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica",
        "Encoding" => dictionary! { "Differences" => vec![1.into(), "fl".into()] },
    };
    let resources = dictionary! {
        "Font" => dictionary! { "F" => font }, "XObject" => dictionary! { "Loop" => form },
    };
    let drawing = Stream::new(dictionary! { "Subtype" => "Form" }, b"/Loop Do".into());
    pdf.set_object(form, drawing);
    let mut kids: Vec<Object> = Vec::new();
    for operators in pages {
        let contents = pdf.add_object(Stream::new(Dictionary::new(), operators.as_bytes().into()));
        let page = dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => contents };
        kids.push(pdf.add_object(page).into());
    }
    let root = dictionary! { "Type" => "Pages", "Count" => pages.len() as u32, "Kids" => kids,
        "Resources" => resources, "MediaBox" => [0, 0, 595, 842].map(Object::from).to_vec(),
    };
    pdf.set_object(tree, root);
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf.trailer.set("ID", vec![Object::string_literal("id"); 2]);
    pdf
}

fn bytes(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

const PAGE: &str = "BT /F 12 Tf 72 700 Td (Skills) Tj 0 -30 Td (Air\\001ow) Tj ET";

pub(crate) fn one_page() -> Vec<u8> {
    bytes(pdf(&[PAGE]))
}

async fn pages_are_joined_and_ligatures_spelled_out() {
    let folder = Folder::new();
    let resume = folder.library().resume(&folder.write("cv.PDF", bytes(pdf(&[PAGE; 20])))).await;
    assert_eq!(resume.unwrap().text(), "Skills\nAirflow\n".repeat(20));
}

async fn only_a_password_that_is_needed_to_open_it_is_an_obstacle() {
    let folder = Folder::new();
    for (name, user_password) in [("locked.pdf", "secret"), ("restricted.pdf", "")] {
        let mut pdf = pdf(&[PAGE]);
        let version = EncryptionVersion::V2 {
            document: &pdf,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions: Permissions::PRINTABLE,
        };
        pdf.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
        folder.write(name, bytes(pdf));
    }
    assert_eq!(folder.notices().await, ["locked.pdf: pdf_encrypted"]);
    let restricted = folder.library().resume(&folder.path.join("restricted.pdf")).await;
    assert_eq!(restricted.unwrap().text(), "Skills\nAirflow\n");
}

async fn a_bad_pdf_is_listed_and_stops_nothing() {
    let folder = Folder::new();
    folder.write("a.pdf", "not a PDF");
    folder.write("b.pdf", bytes(pdf(&["BT /Missing 12 Tf (text) Tj ET"])));
    folder.write("c.pdf", bytes(pdf(&[""])));
    folder.write("d.pdf", bytes(pdf(&[PAGE; 21])));
    folder.write("e.pdf", bytes(pdf(&["/Loop Do"])));
    folder.write("f.pdf", vec![0; 10 * 1024 * 1024 + 1]);
    // One page of 300 MiB of spaces, deflated twice.
    folder.write("g.pdf", include_bytes!("../data/inflates.pdf"));
    folder.write("good.pdf", one_page());
    let causes = [
        "a.pdf: pdf_invalid",
        "b.pdf: pdf_invalid",
        "c.pdf: pdf_without_text",
        "d.pdf: pdf_too_many_pages",
        "e.pdf: pdf_too_costly",
        "f.pdf: too_large",
        "g.pdf: pdf_too_costly",
    ];
    assert_eq!(folder.notices().await, causes);
    let without_reader = Library::default().resume(&folder.path.join("good.pdf")).await;
    assert_eq!(without_reader.unwrap_err().code(), "pdf_reader_unavailable");
}

async fn the_reader_is_bounded_in_time_and_output() {
    for (fault, code) in
        [(Action::Flood(Pipe::Stdout), "too_long"), (Action::Hang, "pdf_too_costly")]
    {
        if fault == Action::Hang {
            tokio::time::pause();
        }
        let world = World::new(Faults::on("*", [fault]));
        let library = Library::default().pdf_reader(&world.core);
        let read = library.resume(&world.resumes.write("cv.pdf", "")).await;
        assert_eq!(read.unwrap_err().code(), code);
    }
}
