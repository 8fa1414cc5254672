//! Analyzes one plain-text resume: `cargo run -p career-adapter --example analyze -- resume.txt`

use career_adapter::{Career, Operation, Request};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a plain-text resume")?;
    let text = std::fs::read_to_string(path)?;
    let json = serde_json::json!({ "schema_version": "career.resume_input.v1", "text": text });

    let career = Career::new();
    let analysis =
        career.call(Request::document(Operation::ResumeAnalyze, json.to_string())?).await?;
    println!("{}", analysis.as_str());
    Ok(())
}
