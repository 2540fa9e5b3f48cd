"""The wording of each message. Stored lectures hold these keys and the names of their values, so keep both."""

SUBJECTS = {
    "situations": "Class situations",
    "like_moments": "The search for like moments",
    "actions": "The teacher's actions",
    "boards": "Boards",
    "auto_camera": "The auto camera",
    "slides": "Slides",
    "speech": "Speech",
    "who_speaks": "Who speaks",
    "coding": "Teaching behaviours and links",
    "most_behaviours": "Most teaching behaviours",
    "most_behaviours_and_links": "Most teaching behaviours, and the links",
    "many_voices": "Many voices",
}

NOT_ASSESSED = {
    "not_assessed": "{what}: not assessed. {why}",
    "stage_failed": "This part of the analysis failed; the log has the cause.",
    "no_picture": "The recording has no picture.",
    "no_view_of_students": "No recording shows the students from the front.",
    "no_view_of_teacher": "No recording shows the front of the room.",
    "no_view_of_screen": "No recording shows a screen.",
    "camera_never_still": "The camera never stays still for long enough.",
    "class_from_behind": "The camera sees the students from behind, where their postures cannot be told apart.",
    "no_seats": "No seated students were found in the picture.",
    "no_postures": "No student's posture could be read.",
    "no_teacher": "No teacher was found in the picture.",
    "no_screen": "No screen with slides was found in the picture.",
    "no_sound": "The recording has no sound.",
    "no_speech": "No speech was heard in the recording.",
    "not_listened_to": "Its sound was not listened to; analyse it again.",
    "speakers_unknown": "There is no sound, and the captions name nobody. All words are coded as yours.",
    "captions_cannot_show": "Captions without sound cannot show it.",
    "language_not_coded": "Lectern reads words in English, Japanese and Chinese only.",
    "needs_words": "They need the spoken words.",
    "only_some_coded": "{cause} Only {codes:behaviours} could be coded.",
}

EPISODES_AND_TOPICS = {
    "episodes": "Exercises, polls and breaks",
    "episode_words": "You say “{quote}”",
    "episode_lull": "Nobody has the floor for {length_ms:length}.",
    "episode_many_voices": "Many talk at once.",
    "episode_heads_down": "Heads are down.",
    "episode_hands_up": "Hands go up.",
    "topics": "Topics",
    "topics_need_words": "They need the spoken words, or slides with titles.",
    "topic_from_slide": "The title is that of a slide.",
    "topic_announced": "You announce it: “{quote}”",
    "topic_repeated": "You say these words {count} times here.",
    "topic_untitled": "The words change here, but no phrase stands out as a title.",
}
NOT_ASSESSED |= EPISODES_AND_TOPICS

WARNINGS = {
    "not_measured": "{what} could not be measured from {stretches:commas}.",
    "kept_from_earlier": "{what}: the new analysis failed in this part, so it is shown as it was before.",
    "not_aligned": "{name} could not be aligned by its sound, and is taken to start with the first recording.",
    "cut_off": "{name} is cut off: only its first {seconds} seconds could be read.",
    "too_many_tracks": "{name} has {count} picture tracks: only the first {limit} were analysed.",
    "speech_model_missing": (
        "The speech in {language} was not written down: its model is not on this machine, and could not be downloaded. "
        "Run `lectern fetch-models` with a network, then analyse the recording again."
    ),
    "sound_unintelligible": (
        "For {share:percent} of the recording the sound was too poor to make out the words, so what was said there is "
        "unknown. Next time, wear a microphone, or put a phone that records within two metres of you."
    ),
    "sound_noisy": (
        "For {share:percent} of the recording the room’s noise would have hidden a student’s voice, so answers and "
        "waits there are unknown. Next time, put the microphone between you and the class, away from any fan."
    ),
    "sound_gated": (
        "For {share:percent} of the recording all faint sound was muted, so students’ answers and waits there are "
        "unknown. Next time, turn off noise suppression where you record."
    ),
    "captions_overrun": "The captions run to {end_ms:clock}, past the recording’s end. Are they this lecture’s?",
}

FAILURES = {
    "cancelled": "The analysis was cancelled.",
    "gave_up": (
        "The analysis stopped on this recording several times. It may be damaged; the server's log has the details."
    ),
    "not_a_recording": "{name}: {cause}",
    "file_missing": "there is no such file.",
    "file_empty": "the file is empty.",
    "file_forbidden": "there is no permission to read it.",
    "file_unreadable": "it is not a video or sound recording, or it was not saved or copied to its end.",
    "file_without_streams": "it holds no picture or sound that can be read.",
    "file_is_still": "it is a single picture, not a recording.",
    "file_too_long": "the recording is longer than {hours} hours.",
    "file_too_large": "its picture of {width} x {height} is larger than 4K.",
    "file_lacks_track": "it has no picture track {number}.",
}

# Why a span has its label.
EVIDENCE = {
    "carried": "Changed as in an earlier lecture filmed from this place.",
    "main_voice": "The voice that speaks most.",
    "far_voice": "A voice far from the microphone.",
    "other_voice": "A voice unlike the one that speaks most.",
    "faint_answer": "A faint voice just after your question.",
    "many_overlap": "Several voices overlap, or a hubbub with the texture of speech fills the room.",
    "no_voice": "No voice is heard.",
    "named_in_captions": "Named in the captions.",
    "no_captions_here": "The captions have no words here.",
    "lasts": "It lasts {length_ms:length}.",
    "reply_to_unheard": "The student was not heard. Their turn is inferred from your words and the pause.",
    "reply_goes_on": "You go on with your reply to a student.",
    "student_prompted": "A student speaks after your question.",
    "student_unprompted": "A student speaks with no question of yours just before.",
    "student_prompted_with_reply": "A student speaks after your question, and you reply in {count:sentences}.",
    "student_unprompted_with_reply": (
        "A student speaks with no question of yours just before, and you reply in {count:sentences}."
    ),
    "follows_student": "It follows a student’s turn.",
    "no_words": "No words could be made out.",
    "reads_as": "“{quote}” reads as {reading}.",
    "reads_as_marked": "“{quote}” reads as {reading}, and ends in a question mark.",
    "sight_video": "The screen shows moving pictures.",
    "sight_among": "You are among the seats.",
    "sight_groups": "The class is in groups.",
    "sight_handling": "Your hands are busy in front of you.",
    "sight_board": "You are writing or pointing.",
    "sight_helping": "You are among the seats while the class works.",
    "learned": "Learned from spans that were coded in your lectures: this one resembles them in speech and movement.",
    "link_holds": "It holds {shares:listed}.",
    "link_holds_nothing": "It holds no coded behaviour.",
    "link_has_exercise": "The class works on a task.",
    "link_has_poll": "The class votes.",
    "link_has_demonstration": "Something is shown live.",
    "link_announced": "Its first words announce it.",
}

EXCHANGES = {
    "exchanges": "Questions and answers",
    "coded_before_exchanges": "An earlier version of Lectern analysed this lecture; analyse it again.",
    "answer_heard": "A student answers: “{quote}”",
    "answer_heard_wordless": "A student speaks next, though the words were not made out.",
    "answer_inferred": "No student was heard, so the answer is inferred. {signs:spaces}",
    "uptake_call": "You call on someone, and pause: “{quote}”",
    "uptake_pardon": "You ask to hear it again: “{quote}”",
    "uptake_verdict": "Your next words respond to an answer: “{quote}”",
    "uptake_echo": "Your next words sound like an answer repeated for the room: “{quote}”",
    "uptake_statement": "After a pause you state an answer: “{quote}”",
    "nobody_answers": "Your own words show that nobody answered: “{quote}”",
    "silence_heard": "You invite an answer and wait. Students are heard at other times, but not here.",
    "answer_not_shown": "You seem to leave it to the class. No answer was heard, and your next words do not show one.",
    "signs_against_silence": "Your next words could repeat an answer, but none was heard, though students usually are.",
    "pause_occupied": "What follows is no wait for one answer, but a task, a break or a long pause.",
    "asked_back": "A student replies with a question.",
    "show_of_hands": "It asks for a show of hands, which cannot be heard.",
    "check_phrase": "It asks whether the class has questions, or is following.",
    "goes_straight_on": "You go straight on, and nothing shows an answer.",
    "not_addressed": "Nothing in the words puts it to the class, and nothing shows an answer.",
    "student_asks": "A student asks it.",
    "question_restated": "The student was not made out, so the question is inferred: after a pause, you restate it.",
    "question_praised": "The student was not made out, so the question is inferred from your reply: “{quote}”",
    "question_called": "The student was not made out, so the question is inferred from “{quote}” and a pause.",
}
EVIDENCE |= EXCHANGES

# What a sentence of each behaviour reads as.
READINGS = {
    "reading_asking_questions": "a question",
    "reading_triggering_thinking": "an open question",
    "reading_guiding_peer_evaluation": "an invitation to judge someone’s work",
    "reading_praise": "praise",
    "reading_explanation": "presenting content",
    "reading_coaching": "help with a task in hand",
    "reading_instruction": "something for the class to do or note",
    "reading_demonstration": "a commentary on something done live",
    "reading_playing_video": "part of a video, or its announcement",
    "reading_emphasis": "marking a point as important",
    "reading_chatting": "talk off the subject",
    "reading_correcting_errors": "a correction",
    "reading_responding_passive": "an answer",
    "reading_responding_active": "the student’s own question or remark",
    "reading_responding_speech": "the student’s own view",
    "reading_responding_presentation": "a presentation",
    "reading_responding_summary": "a summary",
    "reading_responding_evaluation": "a judgement of someone’s work",
}

PARTS = {
    "paragraph": "{sentences:spaces}",
    "stretch": "{start_ms:clock} to {end_ms:clock}",
    "behaviour_share": "{code:behaviour} ({share:percent})",
}

TEXTS = SUBJECTS | NOT_ASSESSED | WARNINGS | FAILURES | EVIDENCE | READINGS | PARTS
