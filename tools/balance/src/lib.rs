//! Has the bot play many seeds, and reports what happened.
