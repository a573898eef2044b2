use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
};

use afterimage_tests::{Result, Server, Site};

fn get(server: &Server, path: &str, headers: &str) -> Result<String> {
    let mut stream = TcpStream::connect(("127.0.0.1", server.port()))?;
    write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n")?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    Ok(answer)
}

#[test]
fn only_named_files_are_served_and_only_to_our_pages() -> Result<()> {
    let root = tempfile::tempdir()?;
    fs::create_dir(root.path().join("site"))?;
    for name in ["outside.txt", "site/.env", "site/a b.wasm", "site/index.html"] {
        fs::write(root.path().join(name), name)?;
    }
    let server = Site::default().folder("", root.path().join("site")).bytes("code.js", "1").serve()?;
    let host = format!("Host: 127.0.0.1:{}", server.port());

    assert!(get(&server, "/", &host)?.ends_with("site/index.html"));
    assert!(get(&server, "/a%20b.wasm?query", &host)?.contains("content-type: application/wasm"));
    assert!(get(&server, "/code.js", &host)?.contains("content-type: text/javascript"));
    let absolute = format!("/{}", root.path().join("outside.txt").display());
    for path in ["/../outside.txt", "/%2e%2e/outside.txt", "/..%2foutside.txt", "/.env", &absolute] {
        assert!(get(&server, path, &host)?.starts_with("HTTP/1.1 404"), "{path}");
    }
    for headers in [format!("Host: other.test:{}", server.port()), format!("{host}\r\nOrigin: http://other.test")] {
        assert!(get(&server, "/code.js", &headers)?.starts_with("HTTP/1.1 403"), "{headers}");
    }
    Ok(())
}
