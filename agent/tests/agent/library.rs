use career_agent::{Format, Library, VARIANT_MARK, mark_path};

use crate::fixture::{Folder, RESUME};

#[test_support::test]
async fn text_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let windows = format!("\u{feff}{}", RESUME.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let forms: [(_, Vec<u8>); _] = [
        ("bom.MD", windows.clone().into()),
        ("le.Md", utf16(u16::to_le_bytes)),
        ("be.md", utf16(u16::to_be_bytes)),
        ("cr.md", RESUME.replace('\n', "\r").into()),
    ];
    let plain = RESUME.replace("## ", "").replace("# ", "");
    for (name, bytes) in forms {
        let resume = folder.library().resume(&folder.write(name, bytes)).await.unwrap();
        assert_eq!((resume.label(), resume.text()), ("Inès Varga", &*plain), "{name}");
    }
    let scan = folder.library().scan().await.unwrap();
    assert_eq!(scan.resumes.iter().map(|it| it.format).collect::<Vec<_>>(), [Format::Markdown; 4]);
}

#[test_support::test]
async fn a_file_that_cannot_be_used_is_listed_with_its_cause() {
    let folder = Folder::new();
    folder.write("a.txt", " \r\n");
    folder.write("b.txt", b"In\xe8s");
    folder.write("c.txt", b"I\0n\0");
    folder.write("d.txt", "x".repeat(50_001));
    folder.write("e.txt", "x".repeat(256 * 1024 + 1));
    folder.write("f.RTF", r"{\rtf1 Ines}");
    folder.write("photo.png", "not ours");
    folder.write("g.txt", "x".repeat(50_000));
    let causes = [
        "f.RTF: other_format",
        "a.txt: blank",
        "b.txt: not_text",
        "c.txt: not_text",
        "d.txt: too_long",
        "e.txt: too_large",
    ];
    assert_eq!(folder.notices().await, causes);
    assert_eq!(folder.library().scan().await.unwrap().resumes[0].label, "g");
}

#[test_support::test]
async fn an_assisted_variant_is_not_an_original() {
    let folder = Folder::new();
    // JavaScript writes such a label for a text that was cut inside an emoji.
    let mark = r#"{"schema_version":"pi.career.assisted_variant_meta.v1",
        "kind":"assisted_variant","label":"\ud83d"}"#;
    folder.write("cv.v2.md", RESUME);
    folder.write("cv.v2.pi-career.json", format!("\u{feff}{mark}"));
    let original = folder.write("cv.md", RESUME);
    let newer = mark.replace("meta.v1", "meta.v2");
    let unknown = mark.replace("meta.v1", "meta.v3");
    let large = " ".repeat(16_385);
    let marks = [VARIANT_MARK, &newer, &unknown, "{}", "", &large];
    for (index, mark) in marks.into_iter().enumerate() {
        std::fs::write(mark_path(&folder.write(&format!("{index}.txt"), RESUME)), mark).unwrap();
    }
    std::fs::create_dir(mark_path(&folder.write("6.txt", RESUME))).unwrap();
    folder.write("variants/.pi-career-variants.json", "{}");
    folder.write("variants/unmarked.txt", RESUME);
    let causes = [
        "0.txt: assisted_variant",
        "1.txt: assisted_variant",
        "2.txt: invalid_sidecar",
        "3.txt: invalid_sidecar",
        "4.txt: invalid_sidecar",
        "5.txt: invalid_sidecar",
        "6.txt: invalid_sidecar",
        "cv.v2.md: assisted_variant",
        "unmarked.txt: assisted_variant",
    ];
    assert_eq!(folder.notices().await, causes);
    assert_eq!(folder.library().scan().await.unwrap().resumes[0].path, original);
}

#[test_support::test]
async fn resumes_with_one_title_get_different_labels() {
    let (folder, other) = (Folder::new(), Folder::new());
    for name in ["a.md", "acme/cv.txt", "b.md", "cv.txt", "only.txt"] {
        folder.write(name, RESUME);
    }
    other.write("CV.txt", RESUME);
    let scan = Library::new([&folder.path, &other.path]).scan().await.unwrap();
    let labels = [
        "Inès Varga (a.md)",
        "cv (cv.txt in acme)",
        "Inès Varga (b.md)",
        "cv (cv.txt, 1)",
        "only",
        "CV (CV.txt, 2)",
    ];
    assert_eq!(scan.resumes.iter().map(|it| &it.label).collect::<Vec<_>>(), labels);
}

#[test_support::test]
async fn the_walk_stops_eight_folders_down() {
    let folder = Folder::new();
    folder.write("1/2/3/4/5/6/7/8/in.txt", RESUME);
    folder.write("1/2/3/4/5/6/7/8/9/out.txt", RESUME);
    assert_eq!(folder.library().files().await.unwrap().found.len(), 1);
    assert_eq!(folder.notices().await, ["9: too_deep"]);
}

#[test_support::test]
async fn a_root_gives_500_files_and_a_library_2000() {
    let folder = Folder::new();
    for (root, count) in [501, 500, 500, 499, 2].into_iter().enumerate() {
        for file in 0..count {
            folder.write(&format!("{root}/{file:03}.txt"), "");
        }
    }
    let files =
        Library::new((0..5).map(|root| folder.path.join(root.to_string()))).files().await.unwrap();
    assert_eq!(files.found.len(), 2_000);
    assert!(
        files.found[499].1.ends_with("0/499.txt") && files.found[1_999].1.ends_with("4/000.txt")
    );
    let capped: Vec<_> =
        files.notices.iter().map(|it| (it.path.clone(), it.cause.code())).collect();
    assert_eq!(capped, ["0", "4"].map(|root| (folder.path.join(root), "too_many_files")));
}

#[test_support::test]
async fn a_root_is_searched_for_10000_entries() {
    let folder = Folder::new();
    for file in 0..10_000 {
        folder.write(&file.to_string(), "");
    }
    assert!(folder.notices().await.is_empty());
    folder.write("one more", "");
    assert!(folder.notices().await[0].ends_with("too_many_entries"));
}

#[test_support::test]
async fn overlapping_and_missing_roots_do_no_harm() {
    let folder = Folder::new();
    folder.write("inner/cv.md", RESUME);
    let roots = ["gone", "inner", "."].map(|root| folder.path.join(root));
    let scan = Library::new(roots).scan().await.unwrap();
    assert_eq!(scan.resumes.len(), 1);
    assert_eq!(scan.notices.iter().map(|it| it.cause.code()).collect::<Vec<_>>(), ["unreadable"]);
}

#[cfg(unix)]
#[test_support::test]
async fn links_are_never_followed() {
    use std::os::unix::fs::symlink;

    let (folder, outside) = (Folder::new(), Folder::new());
    symlink(outside.write("cv.md", RESUME), folder.path.join("file.md")).unwrap();
    symlink(&outside.path, folder.path.join("folder")).unwrap();
    assert_eq!(folder.notices().await, ["file.md: symbolic_link", "folder: symbolic_link"]);
    // As if `folder` had been a real one when it was walked.
    let swapped = folder.library().resume(&folder.path.join("folder/cv.md")).await;
    assert_eq!(swapped.unwrap_err().code(), "symbolic_link");
}

#[cfg(target_os = "linux")]
#[test_support::test]
async fn a_name_that_is_not_unicode_is_listed() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let folder = Folder::new();
    std::fs::write(folder.path.join(OsStr::from_bytes(b"In\xe8s.txt")), RESUME).unwrap();
    let scan = serde_json::to_value(folder.library().scan().await.unwrap()).unwrap();
    assert_eq!(scan["resumes"][0]["label"], "In\u{fffd}s");
}
