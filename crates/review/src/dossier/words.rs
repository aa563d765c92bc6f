//! The word lists that class a trial's parts.

use super::pattern::Pattern;
use equipoise_patterns::data_file;
use serde::Deserialize;
use std::sync::LazyLock;

macro_rules! word_lists {
    ($($name:ident)+) => {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Words { $(pub $name: Pattern),+ }

        #[test]
        fn every_list_is_sound() {
            let words: Words = toml::from_str(include_str!("words.toml")).unwrap();
            $(assert!(words.$name.regex().is_some(), stringify!($name));)+
        }
    };
}

word_lists! {
    safety kinetics efficacy death progression response timed proportion morbidity accepted biomarker
    reported rated vague measurable time breakdown part cancer blood_cancer chronic progressive
    extension ultra_rare vulnerable central not_central order primary one_cause of_tumours supportive_care scan interval one_arm dosing selected abroad harm watched threshold drug protein ancillary established
}

pub static WORDS: LazyLock<Words> = LazyLock::new(|| data_file(include_str!("words.toml")));
