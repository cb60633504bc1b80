//! The XML of a `.vtu` file, as a flat list of elements that know their places.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{invalid, quoted};
use crate::source::Source;
use crate::{Error, Result};

const MAX_ELEMENTS: usize = 100_000;

pub(super) struct Element<'a> {
    pub name: String,
    pub parent: String,
    attributes: Vec<(String, String)>,
    /// Its own text, still escaped, without the comments and elements in it.
    pub text: Cow<'a, str>,
    /// The file from its first character on.
    start: &'a str,
    source: Source<'a>,
}

impl Element<'_> {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.trim())
    }

    pub fn count(&self, name: &str) -> Result<usize> {
        let text = self.attribute(name).unwrap_or_default();
        text.parse().map_err(|_| invalid!("found {} where the {name} of <{}> should be", quoted(text), self.name))
    }

    /// An error, said of this element.
    pub fn place(&self, error: Error) -> Error {
        self.source.place(self.start, error)
    }

    /// The lines of its text, less their indentation.
    pub fn lines(&self) -> Vec<String> {
        let text = unescape(self.text.trim()).unwrap_or(self.text.clone());
        Source(&text).lines().map(|line| line.trim().to_owned()).collect()
    }
}

/// The elements up to `<AppendedData>`, whose content need not be XML and is left in its `text`.
pub(super) fn elements(source: Source<'_>) -> Result<Vec<Element<'_>>> {
    let cut_short = || source.place(source.end(), invalid!("the file does not end in </VTKFile>; was it cut short?"));
    if source.0.rfind("</VTKFile>").is_none() {
        return Err(cut_short());
    }
    let mut reader = Reader::from_str(source.0);
    let (mut elements, mut open) = (Vec::<Element>::new(), Vec::<usize>::new());
    let onwards = |offset: u64| &source.0[source.0.floor_char_boundary(offset as usize)..];
    let mut text_start = source.0;
    loop {
        let start = onwards(reader.buffer_position());
        let malformed = |at, cause: String| source.place(at, invalid!("the XML is damaged: {cause}"));
        let event =
            reader.read_event().map_err(|error| malformed(onwards(reader.error_position()), error.to_string()))?;
        if matches!(event, Event::Text(_) | Event::GeneralRef(_)) {
            continue;
        }
        if let Some(&last) = open.last() {
            elements[last].text += &text_start[..text_start.len() - start.len()];
        }
        text_start = onwards(reader.buffer_position());
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                if elements.len() == MAX_ELEMENTS {
                    return Err(source.place(start, invalid!("the file has more than {MAX_ELEMENTS} elements")));
                }
                let name = start[1..][..tag.name().as_ref().len()].to_owned();
                let parent = open.last().map(|&last| elements[last].name.clone()).unwrap_or_default();
                let attributes = attributes(tag).map_err(|error| malformed(start, error.to_string()))?;
                let is_last = name == "AppendedData";
                let text = Cow::Borrowed(if is_last { text_start } else { "" });
                if matches!(event, Event::Start(_)) {
                    open.push(elements.len());
                }
                elements.push(Element { name, parent, attributes, text, start, source });
                if is_last {
                    return Ok(elements);
                }
            }
            Event::End(_) => open.truncate(open.len().saturating_sub(1)),
            Event::Eof if open.is_empty() => return Ok(elements),
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

fn attributes(tag: &BytesStart) -> quick_xml::Result<Vec<(String, String)>> {
    let mut all = Vec::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        all.push((attribute.key.as_ref().to_string(), unescape(&attribute.value)?.into_owned()));
    }
    Ok(all)
}
