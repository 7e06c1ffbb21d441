//! Images and other files in prompts.

use crate::rig::*;
use base64::prelude::*;

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::GrayImage::from_fn(width, height, |x, y| [(x * y) as u8].into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

async fn upload(server: &Server, name: &str, bytes: &[u8]) -> (u16, Value) {
    let [first, second] = [&bytes[..bytes.len() / 2], &bytes[bytes.len() / 2..]].map(|it| BASE64_STANDARD.encode(it));
    let begun = server.call("attachment.upload", json!({"name": name, "data": first, "more": true})).await;
    server.attempt("attachment.upload", json!({"id": begun["id"], "name": name, "data": second})).await
}

#[tokio::test]
async fn a_large_image_is_scaled_and_other_files_go_by_path() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    let (_, image) = upload(&server, "wide.png", &png(5000, 50)).await;
    let (_, notes) = upload(&server, "../../notes <b>.txt", b"Remember").await;
    session.call("session.prompt", json!({"text": "Look", "attachments": [image["id"], notes["id"]]})).await;
    let item = session.settles("idle").await["items"][0].take();
    let path = format!("data/attachments/{}/notes <b>.txt", notes["id"].as_str().unwrap());
    assert_eq!(rig.sent("user"), [format!("Look\n\nAttached file: {}", rig.home.path.join(&path).display())]);
    assert_eq!(rig.home.read(&path), "Remember");
    let stored = session.call("item.image", json!({"item": item["id"], "index": 0})).await;
    let data = stored["data"].as_str().unwrap();
    assert_has(&rig.model.requests()[0], data);
    let stored = image::load_from_memory(&BASE64_STANDARD.decode(data).unwrap()).unwrap();
    assert_eq!((stored.width(), stored.height(), &item["images"]), (2000, 20, &json!(1)));
}

#[tokio::test]
async fn a_prompt_with_a_skill_or_files_is_titled_and_given_back_as_it_was_typed() {
    let rig = Rig::new().await;
    rig.home.write(".pi/agent/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nTidy up.");
    let server = rig.serve().await;
    let files = [upload(&server, "a b.csv", b"1,2").await.1, upload(&server, "c.txt", b"Notes").await.1];
    for (text, files, title) in [
        ("/skill:tidy the shop", &files[..0], "/skill:tidy the shop"),
        ("/skill:tidy", &files[..0], "/skill:tidy"),
        ("/skill:tidy", &files[..], "/skill:tidy"),
        ("Sum this\n\nplease", &files[..], "Sum this please"),
        ("", &files[..], "a b.csv"),
    ] {
        let (session, ids) = (server.create().await, Vec::from_iter(files.iter().map(|file| &file["id"])));
        session.call("session.prompt", json!({"text": text, "attachments": ids})).await;
        let view = session.settles("idle").await;
        assert_eq!(view["title"], title);
        assert_eq!(rig.sent("user")[0].contains("Tidy up."), text.starts_with("/skill"));
        let markdown = session.export("markdown").await;
        assert!(!markdown.contains("Tidy up.") && markdown.ends_with("\n## Pi\n\nok\n"), "{markdown}");
        let back = session.call("session.rewind", json!({"item": "u0"})).await;
        assert_eq!([&back["text"], &back["attachments"]], [&json!(text), &json!(files)]);
    }
}

#[tokio::test]
async fn what_only_claims_to_be_an_image_is_refused() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let whole = png(200, 200);
    let cut = &whole[..whole.len() / 2];
    for (name, bytes) in [("cut.png", cut), ("cut", cut), ("paper.png", b"%PDF-1.7 and so on"), ("empty.JPG", b"")] {
        let (status, error) = upload(&server, name, bytes).await;
        assert_eq!(status, 400, "{name}");
        assert_has(error, &format!("{name} is not a usable image"));
    }
    // The start of a GIF of 65,535 pixels a side.
    let gif = b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\0\0\0,\0\0\0\0\xff\xff\xff\xff\0\x02\x02D\x01\0;\0";
    assert_has(upload(&server, "wide.gif", gif).await.1, "more than 512 MB of pixels");
    assert_eq!(std::fs::read_dir(rig.home.path.join("data/attachments")).unwrap().count(), 0);
    let prompt = json!({"text": "Look", "attachments": ["../private"]});
    assert_eq!(server.create().await.attempt("session.prompt", prompt).await.0, 404);
}
