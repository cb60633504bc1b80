//! Boards, driven by messages as a page drives them.
