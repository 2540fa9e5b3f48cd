"""The wording of each message. Stored lectures hold these keys and the names of their values, so keep both."""

from app.translation import N_

SUBJECTS = {
    "situations": N_("Class situations"),
    "like_moments": N_("The search for similar moments"),
    "actions": N_("The teacher's actions"),
    "boards": N_("Boards"),
    "auto_camera": N_("The auto camera"),
    "slides": N_("Slides"),
    "speech": N_("Speech"),
    "who_speaks": N_("Who speaks"),
    "coding": N_("Teaching behaviours and lesson phases"),
    "most_behaviours": N_("Most teaching behaviours"),
    "most_behaviours_and_links": N_("Most teaching behaviours, and the lesson phases"),
    "many_voices": N_("Many voices"),
}

NOT_ASSESSED = {
    "not_assessed": N_("{what}: not assessed. {why}"),
    "stage_failed": N_("This part of the analysis failed; the log has the cause."),
    "no_picture": N_("The recording has no picture."),
    "no_view_of_students": N_("No recording shows the students from the front."),
    "no_view_of_teacher": N_("No recording shows the front of the room."),
    "no_view_of_screen": N_("No recording shows a screen."),
    "camera_never_still": N_("The camera never stays still for long enough."),
    "class_from_behind": N_("The camera sees the students from behind, where their postures cannot be told apart."),
    "no_seats": N_("No seated students were found in the picture."),
    "no_postures": N_("No student's posture could be read."),
    "no_teacher": N_("No teacher was found in the picture."),
    "no_screen": N_("No screen with slides was found in the picture."),
    "no_sound": N_("The recording has no sound."),
    "no_speech": N_("No speech was heard in the recording."),
    "not_listened_to": N_("Its sound was not listened to; analyse it again."),
    "speakers_unknown": N_("There is no sound, and the captions name nobody. All words are coded as yours."),
    "captions_cannot_show": N_("Captions without sound cannot show it."),
    "language_not_coded": N_("Lectern reads words in English, Japanese and Chinese only."),
    "needs_words": N_("They need the spoken words."),
    "only_some_coded": N_("{cause} Only {codes:behaviours} could be coded."),
}

EPISODES_AND_TOPICS = {
    "episodes": N_("Exercises, polls and breaks"),
    "episode_words": N_("You say “{quote}”"),
    "episode_lull": N_("Nobody has the floor for {length_ms:length}."),
    "episode_many_voices": N_("Many talk at once."),
    "episode_heads_down": N_("Heads are down."),
    "episode_hands_up": N_("Hands go up."),
    "topics": N_("Topics"),
    "topics_need_words": N_("They need the spoken words, or slides with titles."),
    "topic_from_slide": N_("The title is that of a slide."),
    "topic_announced": N_("You announce it: “{quote}”"),
    "topic_repeated": N_("You say these words {count} times here."),
    "topic_untitled": N_("The words change here, but no phrase stands out as a title."),
}
NOT_ASSESSED |= EPISODES_AND_TOPICS

WARNINGS = {
    "simulated": N_(
        "This is a simulated lecture. Its words, pictures and labels are made up to show what Lectern does, and are "
        "cleaner than those of a real recording."
    ),
    "not_measured": N_("{what} could not be measured from {stretches:commas}."),
    "kept_from_earlier": N_("{what}: the new analysis failed in this part, so it is shown as it was before."),
    "not_aligned": N_("{name} could not be aligned by its sound, and is taken to start with the first recording."),
    "withheld": N_(
        "{name} could not be aligned by its sound. It may hold what was removed, so nothing of it is shown until its "
        "start is set."
    ),
    "cut_off": N_("{name} is cut off: only its first {seconds} seconds could be read."),
    "too_many_tracks": N_("{name} has {count} picture tracks: only the first {limit} were analysed."),
    "speech_model_missing": N_(
        "The speech in {language:language} was not written down: its model is not on this machine, and could "
        "not be downloaded. Run `lectern fetch-models` with a network, then analyse the recording again."
    ),
    "sound_unintelligible": N_(
        "For {share:percent} of the recording the sound was too poor to make out the words, so what was said "
        "there is unknown. Next time, wear a microphone, or put a phone that records within two metres of you."
    ),
    "sound_noisy": N_(
        "For {share:percent} of the recording the room’s noise would have hidden a student’s voice, so answers and "
        "waits there are unknown. Next time, put the microphone between you and the class, away from any fan."
    ),
    "sound_gated": N_(
        "For {share:percent} of the recording all faint sound was muted, so students’ answers and waits there are "
        "unknown. Next time, turn off noise suppression where you record."
    ),
    "excluded_place_unknown": N_(
        "For about {share:percent} of the recording, Lectern could not tell where an excluded area had gone as the "
        "camera moved, so the whole picture is blanked there. To bring a view back, exclude an area at that moment too."
    ),
    "captions_overrun": N_("The captions run to {end_ms:clock}, past the recording’s end. Are they this lecture’s?"),
}

FAILURES = {
    "cancelled": N_("The analysis was cancelled."),
    "gave_up": N_(
        "The analysis stopped on this recording several times. It may be damaged; the server's log has the details."
    ),
    "not_cut": N_(
        "The removed stretch could not be erased from the recording’s files, so nobody can play them. Analyse again "
        "to try once more, or delete the lecture."
    ),
    "not_a_recording": N_("{name}: {cause}"),
    "file_missing": N_("there is no such file."),
    "file_empty": N_("the file is empty."),
    "file_forbidden": N_("there is no permission to read it."),
    "file_unreadable": N_("it is not a video or sound recording, or it was not saved or copied to its end."),
    "file_without_streams": N_("it holds no picture or sound that can be read."),
    "file_is_still": N_("it is a single picture, not a recording."),
    "file_too_long": N_("the recording is longer than {hours} hours."),
    "file_too_large": N_("its picture of {width} x {height} is larger than 4K."),
    "file_lacks_track": N_("it has no picture track {number}."),
}

# Why a span has its label.
EVIDENCE = {
    "carried": N_("Changed as in an earlier lecture filmed from this place."),
    "main_voice": N_("The voice that speaks most."),
    "far_voice": N_("A voice far from the microphone."),
    "other_voice": N_("A voice unlike the one that speaks most."),
    "faint_answer": N_("A faint voice just after your question."),
    "many_overlap": N_("Several voices overlap, or a hubbub with the texture of speech fills the room."),
    "no_voice": N_("No voice is heard."),
    "named_in_captions": N_("Named in the captions."),
    "no_captions_here": N_("The captions have no words here."),
    "lasts": N_("It lasts {length_ms:length}."),
    "reply_to_unheard": N_("The student was not heard. Their turn is inferred from your words and the pause."),
    "reply_goes_on": N_("You go on with your reply to a student."),
    "student_prompted": N_("A student speaks after your question."),
    "student_unprompted": N_("A student speaks with no question of yours just before."),
    "student_prompted_with_reply": N_("A student speaks after your question, and you reply in {count:sentences}."),
    "student_unprompted_with_reply": N_(
        "A student speaks with no question of yours just before, and you reply in {count:sentences}."
    ),
    "follows_student": N_("It follows a student’s turn."),
    "no_words": N_("No words could be made out."),
    "reads_as": N_("“{quote}” reads as {reading}."),
    "reads_as_marked": N_("“{quote}” reads as {reading}, and ends in a question mark."),
    "sight_video": N_("The screen shows moving pictures."),
    "sight_among": N_("You are among the seats."),
    "sight_groups": N_("The class is in groups."),
    "sight_handling": N_("Your hands are busy in front of you."),
    "sight_board": N_("You are writing or pointing."),
    "sight_helping": N_("You are among the seats while the class works."),
    "learned": N_(
        "Learned from spans that were coded in your lectures: this one resembles them in speech and movement."
    ),
    "link_holds": N_("It holds {shares:listed}."),
    "link_holds_nothing": N_("It holds no coded behaviour."),
    "link_has_exercise": N_("The class works on a task."),
    "link_has_poll": N_("The class votes."),
    "link_has_demonstration": N_("Something is shown live."),
    "link_announced": N_("Its first words announce it."),
}

EXCHANGES = {
    "exchanges": N_("Questions and answers"),
    "coded_before_exchanges": N_("An earlier version of Lectern analysed this lecture; analyse it again."),
    "answer_heard": N_("A student answers: “{quote}”"),
    "answer_heard_wordless": N_("A student speaks next, though the words were not made out."),
    "answer_inferred": N_("No student was heard, so the answer is inferred. {signs:spaces}"),
    "uptake_call": N_("You call on someone, and pause: “{quote}”"),
    "uptake_pardon": N_("You ask to hear it again: “{quote}”"),
    "uptake_verdict": N_("Your next words respond to an answer: “{quote}”"),
    "uptake_echo": N_("Your next words sound like an answer repeated for the room: “{quote}”"),
    "uptake_statement": N_("After a pause you state an answer: “{quote}”"),
    "nobody_answers": N_("Your own words show that nobody answered: “{quote}”"),
    "silence_heard": N_("You invite an answer and wait. Students are heard at other times, but not here."),
    "answer_not_shown": N_(
        "You seem to leave it to the class. No answer was heard, and your next words do not show one."
    ),
    "signs_against_silence": N_(
        "Your next words could repeat an answer, but none was heard, though students usually are."
    ),
    "pause_occupied": N_("What follows is no wait for one answer, but a task, a break or a long pause."),
    "asked_back": N_("A student replies with a question."),
    "show_of_hands": N_("It asks for a show of hands, which cannot be heard."),
    "check_phrase": N_("It asks whether the class has questions, or is following."),
    "goes_straight_on": N_("You go straight on, and nothing shows an answer."),
    "not_addressed": N_("Nothing in the words puts it to the class, and nothing shows an answer."),
    "student_asks": N_("A student asks it."),
    "question_restated": N_(
        "The student was not made out, so the question is inferred: after a pause, you restate it."
    ),
    "question_praised": N_("The student was not made out, so the question is inferred from your reply: “{quote}”"),
    "question_called": N_("The student was not made out, so the question is inferred from “{quote}” and a pause."),
}
EVIDENCE |= EXCHANGES

# What a sentence of each behaviour reads as.
READINGS = {
    "reading_asking_questions": N_("a question"),
    "reading_triggering_thinking": N_("an open question"),
    "reading_guiding_peer_evaluation": N_("an invitation to judge someone’s work"),
    "reading_praise": N_("praise"),
    "reading_explanation": N_("presenting content"),
    "reading_coaching": N_("help with a task in hand"),
    "reading_instruction": N_("something for the class to do or note"),
    "reading_demonstration": N_("a commentary on something done live"),
    "reading_playing_video": N_("part of a video, or its announcement"),
    "reading_emphasis": N_("marking a point as important"),
    "reading_chatting": N_("talk off the subject"),
    "reading_correcting_errors": N_("a correction"),
    "reading_responding_passive": N_("an answer"),
    "reading_responding_active": N_("the student’s own question or remark"),
    "reading_responding_speech": N_("the student’s own view"),
    "reading_responding_presentation": N_("a presentation"),
    "reading_responding_summary": N_("a summary"),
    "reading_responding_evaluation": N_("a judgement of someone’s work"),
}

PARTS = {
    "paragraph": "{sentences:spaces}",
    "stretch": N_("{start_ms:clock} to {end_ms:clock}"),
    "behaviour_share": N_("{code:behaviour} ({share:percent})"),
}

# analysis.json has these as keys, in the paper's terms.
EXPORTED_TEXTS = {
    "coding": "Teaching behaviours and links",
    "most_behaviours_and_links": "Most teaching behaviours, and the links",
}

TEXTS = SUBJECTS | NOT_ASSESSED | WARNINGS | FAILURES | EVIDENCE | READINGS | PARTS
