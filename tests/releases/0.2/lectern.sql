BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE analyses (
	id VARCHAR(32) NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	state VARCHAR(20) NOT NULL, 
	error VARCHAR, 
	created_at DOUBLE NOT NULL, 
	duration_ms INTEGER, 
	recording_ids JSON, 
	rendering VARCHAR(20), 
	summary JSON, 
	groupings JSON, digest JSON, passages JSON, words VARCHAR, sketch JSON, 
	CONSTRAINT pk_analyses PRIMARY KEY (id), 
	CONSTRAINT fk_analyses_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "analyses" VALUES('ced6b02da8e84f3da2458595244626f2','998a2ec91cef4a6cb436350b8f6756cd','FAILED','notes.mp4: it is not a video or sound recording, or it was not saved or copied to its end.',1.79887113797262811667e+09,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'null');
INSERT INTO "analyses" VALUES('b9486d21bd464bed8b50d67dda6b0bc9','3f830a37e39345e49bcf8e91323204dc','DONE',NULL,1798871138.45268,20000,'["abf55b87ce2045a9a5ce04bafed4aa23", "52f8b31f55fc4bb0b03890530508ae0d"]',NULL,'{"format": 1, "view": "teacher", "duration_ms": 20000, "aspect": 1.7777777777777777, "warnings": [], "not_assessed": {"Class situations": "No recording shows the students from the front.", "Many voices": "Captions without sound cannot show it."}, "seats": [], "screens": [{"box": [0.0, 0.0, 1.0, 1.0]}], "tracks": {"teacher": [], "camera": [], "slide": [], "speaker": [], "transcript": [], "behavior": [], "link": []}, "situations": [], "boards": [], "board_states": [], "stance": {"places": [0.0, 0.0, 0.0, 0.0, 0.062, 0.094, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.625, 0.0, 0.0, 0.0], "seen_ms": 16000, "facing_class_ms": 16000}, "recordings": [{"start_ms": 4000, "duration_ms": 16000, "aspect": 1.7777777777777777, "view": "teacher", "tracks": ["teacher", "camera", "speaker", "transcript"]}, {"start_ms": 0, "duration_ms": 20000, "aspect": 1.7777777777777777, "view": "screen", "aligned_by": "sound", "tracks": ["slide"]}], "language": "en", "has_sound": false, "unassessed_behaviours": ["confusion"], "link_cues": {"within": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.36, 0.38, 0.15, 0.01, 0.01, 0.03, 0.06], [0.43, 0.06, 0.08, 0.01, 0.01, 0.01, 0.01], [0.38, 0.11, 0.03, 0.0, 0.01, 0.03, 0.03]], "opens": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.01, 0.09, 0.01, 0.0, 0.0, 0.01, 0.01], [0.03, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.04, 0.01, 0.0, 0.0, 0.0, 0.01, 0.0]]}, "learning": {"examples": 1, "lectures": 1, "trusted": [], "changed": 0}}','[]','{"duration_ms": 20000, "shares": {"link": {"interactive": 0.85, "summary": 0.15}, "speaker": {"teacher": 0.45, "student": 0.15, "silence": 0.2}}, "questions": 1, "answered": 1, "wait_ms": 0, "miniature": "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 240 1\" aria-hidden=\"true\" preserveAspectRatio=\"none\" shape-rendering=\"crispEdges\"><path d=\"M0 0H156V1H0ZM192 0H240V1H192Z\" fill=\"#e69f00\"/><path d=\"M156 0H192V1H156Z\" fill=\"#5e3c99\"/></svg>"}','[[4000, "Speech", "Light slows down in glass."], [7000, "Speech", "So which way does the ray bend?"], [10000, "Speech", "It bends towards the normal."], [13000, "Speech", "That is refraction."], [2000, "Slide", "Waves"], [10000, "Slide", "Particles"]]','light slows down in glass.
so which way does the ray bend?
it bends towards the normal.
that is refraction.
waves
particles','null');
INSERT INTO "analyses" VALUES('d5ae2ff4bd4b4bba9b377bc4ab1a6a69','c458d7e20c8045aa856792de70428dae','FAILED','The analysis was cancelled.',1.79887113861681675907e+09,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'null');
INSERT INTO "analyses" VALUES('9ddb1e3541144c92beb1ca01d1a6192d','9de9216043e84c418b2ba4ba91351191','DONE',NULL,1.79887119172859954834e+09,4000,'["bb68b9687c224e18ad928653834dd18c"]',NULL,'{"format": 1, "view": "screen", "duration_ms": 4000, "aspect": 1.7777777777777777, "warnings": [], "not_assessed": {"Class situations": "No recording shows the students from the front.", "The teacher''s actions": "No recording shows the front of the room.", "Slides": "No screen with slides was found in the picture.", "Speech": "The recording has no sound.", "Teaching behaviours and links": "They need the spoken words."}, "seats": [], "screens": [{"box": [0.0, 0.0, 1.0, 1.0]}], "tracks": {}, "situations": [], "boards": [], "board_states": [], "recordings": [{"start_ms": 0, "duration_ms": 4000, "aspect": 1.7777777777777777, "view": "screen", "tracks": []}], "has_sound": false, "unassessed_behaviours": ["asking_questions", "praise", "explanation", "coaching", "instruction", "demonstration", "playing_video", "emphasis", "chatting", "responding_passive", "responding_active", "responding_speech", "responding_presentation", "triggering_thinking", "correcting_errors", "guiding_peer_evaluation", "responding_summary", "responding_evaluation", "silence", "confusion"]}','[]','{"duration_ms": 4000, "shares": {}, "questions": null, "answered": null, "wait_ms": null, "miniature": ""}','[]','','null');
INSERT INTO "analyses" VALUES('4debeb32cee844158b64549b1cd5441f','12b8038d198247babf918f94d0428e4b','DONE',NULL,1.79887119180561852451e+09,30000,'["c90d2ec1ca31413b803fa43debc1941c"]',NULL,'{"format": 1, "view": "students", "duration_ms": 30000, "aspect": 1.7777777777777777, "warnings": [], "not_assessed": {"The teacher''s actions": "No recording shows the front of the room.", "Slides": "No recording shows a screen.", "Speech": "The recording has no sound.", "Teaching behaviours and links": "They need the spoken words."}, "seats": [{"box": [0.1033, 0.2518, 0.2806, 0.5858]}, {"box": [0.4017, 0.2667, 0.5661, 0.5899]}, {"box": [0.71, 0.2631, 0.8828, 0.5904]}], "screens": [], "tracks": {"situation": []}, "situations": [{"cluster": 0, "label": "looking_ahead", "shares": {"looking_ahead": 0.984, "heads_down": 0.004, "looking_away": 0.002, "hands_raised": 0.011}, "skeletons": [{"points": [[0.2029, 0.353], [0.2522, 0.4606], [0.1552, 0.4537], [0.2521, 0.6043], [0.149, 0.5756], [0.1986, 0.5498], [0.1914, 0.5528]], "head_radius": 0.0336}, {"points": [[0.502, 0.3512], [0.5346, 0.4495], [0.4512, 0.4514], [0.5494, 0.5546], [0.4501, 0.5603], [0.5241, 0.5452], [0.4776, 0.579]], "head_radius": 0.0318}, {"points": [[0.799, 0.3706], [0.8443, 0.4778], [0.7474, 0.4808], [0.8629, 0.5912], [0.7452, 0.6066], [0.828, 0.4817], [0.7904, 0.5796]], "head_radius": 0.0328}]}, {"cluster": 1, "label": "not_visible", "shares": {}, "skeletons": []}], "band": {"step_ms": 2000, "seats": [3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0, 0, 0, 0, 0], "counts": {"looking_ahead": [3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0, 0, 0, 0, 0], "heads_down": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "looking_away": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "hands_raised": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}, "boards": [], "board_states": [], "recordings": [{"start_ms": 0, "duration_ms": 30000, "aspect": 1.7777777777777777, "view": "students", "tracks": ["situation"]}], "has_sound": false, "unassessed_behaviours": ["asking_questions", "praise", "explanation", "coaching", "instruction", "demonstration", "playing_video", "emphasis", "chatting", "responding_passive", "responding_active", "responding_speech", "responding_presentation", "triggering_thinking", "correcting_errors", "guiding_peer_evaluation", "responding_summary", "responding_evaluation", "silence", "confusion"], "learning": {"examples": 1, "lectures": 1, "trusted": [], "changed": 0}}','[{"spans": [{"start_ms": 0, "end_ms": 20000, "label": "looking_ahead", "cluster": 0}, {"start_ms": 20000, "end_ms": 30000, "label": "not_visible", "cluster": 1}], "situations": [{"cluster": 0, "label": "looking_ahead", "shares": {"looking_ahead": 0.984, "heads_down": 0.004, "looking_away": 0.002, "hands_raised": 0.011}, "skeletons": [{"points": [[0.2029, 0.353], [0.2522, 0.4606], [0.1552, 0.4537], [0.2521, 0.6043], [0.149, 0.5756], [0.1986, 0.5498], [0.1914, 0.5528]], "head_radius": 0.0336}, {"points": [[0.502, 0.3512], [0.5346, 0.4495], [0.4512, 0.4514], [0.5494, 0.5546], [0.4501, 0.5603], [0.5241, 0.5452], [0.4776, 0.579]], "head_radius": 0.0318}, {"points": [[0.799, 0.3706], [0.8443, 0.4778], [0.7474, 0.4808], [0.8629, 0.5912], [0.7452, 0.6066], [0.828, 0.4817], [0.7904, 0.5796]], "head_radius": 0.0328}]}, {"cluster": 1, "label": "not_visible", "shares": {}, "skeletons": []}]}]','{"duration_ms": 30000, "shares": {"situation": {"heads_down": 0.13333333333333333, "looking_ahead": 0.5333333333333333, "not_visible": 0.3333333333333333}}, "questions": null, "answered": null, "wait_ms": null, "miniature": "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 240 1\" aria-hidden=\"true\" preserveAspectRatio=\"none\" shape-rendering=\"crispEdges\"><path d=\"M0 0H32V1H0Z\" fill=\"#e69f00\"/><path d=\"M32 0H160V1H32Z\" fill=\"#0072b2\"/><path d=\"M160 0H240V1H160Z\" fill=\"#dfe3e7\"/></svg>"}','[]','','null');
CREATE TABLE api_tokens (
	id VARCHAR(32) NOT NULL, 
	user_id VARCHAR(32) NOT NULL, 
	token_hash VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_api_tokens PRIMARY KEY (id), 
	CONSTRAINT fk_api_tokens_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE, 
	CONSTRAINT uq_api_tokens_token_hash UNIQUE (token_hash)
);
INSERT INTO "api_tokens" VALUES('a78015dad0f24b3985659075c1267eb8','99162fd6d91b4539aa0c0731d9535a9d','2996f9f159bf4af7957ced5217221cd8191739541524df1b2c6de0df880ac902','script',1.79887120509156632421e+09);
CREATE TABLE corrections (
	id INTEGER NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	author_id VARCHAR(32), 
	revision INTEGER NOT NULL, 
	track VARCHAR NOT NULL, 
	start_ms INTEGER NOT NULL, 
	end_ms INTEGER NOT NULL, 
	label VARCHAR, 
	text VARCHAR, 
	action VARCHAR NOT NULL, 
	CONSTRAINT pk_corrections PRIMARY KEY (id), 
	CONSTRAINT fk_corrections_author_id FOREIGN KEY(author_id) REFERENCES users (id) ON DELETE SET NULL, 
	CONSTRAINT fk_corrections_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "corrections" VALUES(1,'12b8038d198247babf918f94d0428e4b','99162fd6d91b4539aa0c0731d9535a9d',1,'situation',0,4000,'heads_down',NULL,'paint');
INSERT INTO "corrections" VALUES(2,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',1,'transcript',3000,6000,NULL,'So which way does the ray bend?','paint');
INSERT INTO "corrections" VALUES(3,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',2,'speaker',6000,9000,'student',NULL,'paint');
INSERT INTO "corrections" VALUES(4,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',3,'teacher',0,2000,'writing',NULL,'paint');
INSERT INTO "corrections" VALUES(5,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',4,'behavior',10000,12000,'emphasis',NULL,'paint');
INSERT INTO "corrections" VALUES(6,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',5,'behavior',9000,10000,'emphasis',NULL,'extend');
INSERT INTO "corrections" VALUES(7,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',6,'behavior',1000,1000,NULL,NULL,'split');
INSERT INTO "corrections" VALUES(8,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',7,'slide',-4000,-2000,NULL,NULL,'paint');
INSERT INTO "corrections" VALUES(9,'3f830a37e39345e49bcf8e91323204dc','8739b975b2a7463b9285d47666613e8b',8,'link',9000,12000,'summary',NULL,'paint');
INSERT INTO "corrections" VALUES(10,'3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',9,'behavior',13000,15000,'praise',NULL,'paint');
CREATE TABLE imports (
	id VARCHAR(32) NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	name VARCHAR NOT NULL, 
	rows JSON NOT NULL, 
	targets JSON NOT NULL, 
	revision INTEGER, 
	CONSTRAINT pk_imports PRIMARY KEY (id), 
	CONSTRAINT fk_imports_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "imports" VALUES('b8902f77d11d4b7c9719b0142e02e9e3','3f830a37e39345e49bcf8e91323204dc','coding.csv','[{"tier": "code", "start_ms": 13000, "end_ms": 15000, "value": "Praise"}]','["behavior:praise"]',9);
CREATE TABLE invitations (
	token_hash VARCHAR NOT NULL, 
	is_admin BOOLEAN NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	CONSTRAINT pk_invitations PRIMARY KEY (token_hash)
);
CREATE TABLE jobs (
	id VARCHAR(32) NOT NULL, 
	analysis_id VARCHAR(32), 
	recording_id VARCHAR(32), 
	step VARCHAR(20) NOT NULL, 
	piece INTEGER NOT NULL, 
	state VARCHAR(20) NOT NULL, 
	tries INTEGER NOT NULL, 
	progress DOUBLE NOT NULL, 
	lease VARCHAR, 
	leased_until DOUBLE NOT NULL, 
	worker VARCHAR, 
	created_at DOUBLE NOT NULL, 
	started_at DOUBLE, failures INTEGER DEFAULT '0' NOT NULL, process INTEGER, 
	CONSTRAINT pk_jobs PRIMARY KEY (id), 
	CONSTRAINT fk_jobs_analysis_id FOREIGN KEY(analysis_id) REFERENCES analyses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_jobs_recording_id FOREIGN KEY(recording_id) REFERENCES recordings (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES('e852a98c09fb413f9ce11c8d45d79f80','ced6b02da8e84f3da2458595244626f2','4d7cc1a98f82463dbb5a9d654973dce2','SURVEY',0,'FAILED',1,0.0,NULL,0.0,'test',1.79887113797296380995e+09,1.79887115380722427369e+09,0,18801);
INSERT INTO "jobs" VALUES('3dc2ab4818ad41a895754075d37e50d3','b9486d21bd464bed8b50d67dda6b0bc9',NULL,'LABEL',0,'DONE',1,0.0,NULL,0.0,'test',1.79887113845463323595e+09,1.79887118519980359083e+09,0,18801);
INSERT INTO "jobs" VALUES('6d9297132851450caf229b5e9449d6cf','b9486d21bd464bed8b50d67dda6b0bc9','abf55b87ce2045a9a5ce04bafed4aa23','SURVEY',0,'DONE',1,1.0,NULL,0.0,'test',1.79887113845559406285e+09,1.79887115537471246719e+09,0,18801);
INSERT INTO "jobs" VALUES('ea5d498af645443ea8f23672d461f970','b9486d21bd464bed8b50d67dda6b0bc9','52f8b31f55fc4bb0b03890530508ae0d','SURVEY',0,'DONE',1,0.0,NULL,0.0,'test',1.79887113845559740068e+09,1.79887116786798715584e+09,0,18801);
INSERT INTO "jobs" VALUES('f5b8f950af04490ab567075a88436f40','b9486d21bd464bed8b50d67dda6b0bc9','abf55b87ce2045a9a5ce04bafed4aa23','SKETCH',0,'DONE',1,0.0,NULL,0.0,'test',1.79887113847241592403e+09,1.79887117378647565842e+09,0,18801);
INSERT INTO "jobs" VALUES('68ee34558574465f9524bac269d07a19','b9486d21bd464bed8b50d67dda6b0bc9','abf55b87ce2045a9a5ce04bafed4aa23','MEASURE',0,'DONE',1,0.0,NULL,0.0,'test',1.79887116784373784061e+09,1.79887117996666336065e+09,0,18801);
INSERT INTO "jobs" VALUES('2e9f3e9d352940e8b91554dadeae42b2','b9486d21bd464bed8b50d67dda6b0bc9','abf55b87ce2045a9a5ce04bafed4aa23','MEASURE',1,'DONE',1,0.96875,NULL,0.0,'test',1.79887116784374165539e+09,1.79887118070903778083e+09,0,18801);
INSERT INTO "jobs" VALUES('4812bb010190458da7f092cb42b54442',NULL,'abf55b87ce2045a9a5ce04bafed4aa23','REMUX',0,'DONE',1,0.0,NULL,0.0,'test',1.79887116785332632062e+09,1.79887117425188875199e+09,0,18801);
INSERT INTO "jobs" VALUES('ea83979de7244b14ba04df453d405573','b9486d21bd464bed8b50d67dda6b0bc9','52f8b31f55fc4bb0b03890530508ae0d','MEASURE',0,'DONE',1,0.0,NULL,0.0,'test',1.79887117376253485682e+09,1.79887118031680727004e+09,0,18801);
INSERT INTO "jobs" VALUES('fba156d9a6394b34bf2ae08183756ed0','b9486d21bd464bed8b50d67dda6b0bc9','52f8b31f55fc4bb0b03890530508ae0d','MEASURE',1,'DONE',1,0.975,NULL,0.0,'test',1.79887117376253890992e+09,1.79887118381016850466e+09,0,18801);
INSERT INTO "jobs" VALUES('ced0404bc7a541d5829d52550e7ebec7',NULL,'52f8b31f55fc4bb0b03890530508ae0d','REMUX',0,'DONE',1,0.0,NULL,0.0,'test',1.79887117376315283775e+09,1.79887117457405209543e+09,0,18801);
INSERT INTO "jobs" VALUES('66555f05eecb4bdd9986503e0a182308','9ddb1e3541144c92beb1ca01d1a6192d',NULL,'LABEL',0,'DONE',1,0.0,NULL,0.0,'test',1.79887119172906923296e+09,1.79887120223640322681e+09,0,18801);
INSERT INTO "jobs" VALUES('46e621bf8d5642cd98e9b42d524f4cb5','9ddb1e3541144c92beb1ca01d1a6192d','bb68b9687c224e18ad928653834dd18c','SURVEY',0,'DONE',1,0.0,NULL,0.0,'test',1.79887119172907376284e+09,1.79887119185217738154e+09,0,18801);
INSERT INTO "jobs" VALUES('b73615a053ba45f59bfa08741ebe9e46','9ddb1e3541144c92beb1ca01d1a6192d','bb68b9687c224e18ad928653834dd18c','SKETCH',0,'DONE',1,0.0,NULL,0.0,'test',1.79887119173001956947e+09,1.79887119291885614396e+09,0,18801);
INSERT INTO "jobs" VALUES('fa3b95b31c464761ac68212411eef9a5','4debeb32cee844158b64549b1cd5441f',NULL,'LABEL',0,'DONE',1,0.0,NULL,0.0,'test',1.79887119180590176583e+09,1.79887120285477805138e+09,0,18801);
INSERT INTO "jobs" VALUES('dddb041f23ca49f58c0d71ced75c4154','4debeb32cee844158b64549b1cd5441f','c90d2ec1ca31413b803fa43debc1941c','SURVEY',0,'DONE',1,1.0,NULL,0.0,'test',1.79887119180590486521e+09,1.79887119300212621692e+09,0,18801);
INSERT INTO "jobs" VALUES('333310cf69374c7cad9427967b11ce16','4debeb32cee844158b64549b1cd5441f','c90d2ec1ca31413b803fa43debc1941c','SKETCH',0,'DONE',1,0.0,NULL,0.0,'test',1.79887119180659270289e+09,1.79887120083288812636e+09,0,18801);
INSERT INTO "jobs" VALUES('0b2069c6b64b41d39d0ad80a4a44378e','9ddb1e3541144c92beb1ca01d1a6192d','bb68b9687c224e18ad928653834dd18c','MEASURE',0,'DONE',1,0.875,NULL,0.0,'test',1.79887119290469241141e+09,1.79887120093226504321e+09,0,18801);
INSERT INTO "jobs" VALUES('2c1e528612e047b8aff3e4a71adc584e',NULL,'bb68b9687c224e18ad928653834dd18c','TRANSCODE',0,'DONE',1,0.0,NULL,0.0,'test',1.7988711929051833153e+09,1.79887120297433757785e+09,0,18801);
INSERT INTO "jobs" VALUES('98bcce81ffd04cd2accb4d61d300324b','4debeb32cee844158b64549b1cd5441f','c90d2ec1ca31413b803fa43debc1941c','MEASURE',0,'DONE',1,0.0,NULL,0.0,'test',1.79887120080779266354e+09,1.79887120231083798413e+09,0,18801);
INSERT INTO "jobs" VALUES('57f3315320fa47d79dbda5406af05921',NULL,'c90d2ec1ca31413b803fa43debc1941c','TRANSCODE',0,'DONE',1,0.0,NULL,0.0,'test',1.79887120081245183945e+09,1.79887120306250596047e+09,0,18801);
CREATE TABLE lectures (
	id VARCHAR(32) NOT NULL, 
	owner_id VARCHAR(32) NOT NULL, 
	title VARCHAR NOT NULL, 
	course VARCHAR NOT NULL, 
	date DATE NOT NULL, 
	created_at DOUBLE NOT NULL, 
	situation_count INTEGER, revision INTEGER DEFAULT '0' NOT NULL, notes_revision INTEGER DEFAULT '0' NOT NULL, goal VARCHAR DEFAULT '' NOT NULL, is_expired BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_lectures PRIMARY KEY (id), 
	CONSTRAINT fk_lectures_owner_id FOREIGN KEY(owner_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "lectures" VALUES('12b8038d198247babf918f94d0428e4b','99162fd6d91b4539aa0c0731d9535a9d','The class','Optics','2026-10-01',1.79887113717759847646e+09,NULL,1,0,'',0);
INSERT INTO "lectures" VALUES('3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d','The front 光学','Optics','2026-10-08',1.79887113776940035826e+09,NULL,9,2,'Wait longer after a question',0);
INSERT INTO "lectures" VALUES('998a2ec91cef4a6cb436350b8f6756cd','99162fd6d91b4539aa0c0731d9535a9d','Failed','','2027-01-02',1.79887113796111631396e+09,NULL,0,0,'',0);
INSERT INTO "lectures" VALUES('9de9216043e84c418b2ba4ba91351191','99162fd6d91b4539aa0c0731d9535a9d','Mirrored','','2027-01-02',1.79887113810431051256e+09,NULL,0,0,'',0);
INSERT INTO "lectures" VALUES('c458d7e20c8045aa856792de70428dae','99162fd6d91b4539aa0c0731d9535a9d','Cancelled','','2027-01-02',1.79887113860502982146e+09,NULL,0,0,'',0);
CREATE TABLE login_attempts (
	id INTEGER NOT NULL, 
	email_hash VARCHAR NOT NULL, 
	address VARCHAR NOT NULL, 
	made_at DOUBLE NOT NULL, 
	CONSTRAINT pk_login_attempts PRIMARY KEY (id)
);
CREATE TABLE logins (
	token_hash VARCHAR NOT NULL, 
	user_id VARCHAR(32) NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	CONSTRAINT pk_logins PRIMARY KEY (token_hash), 
	CONSTRAINT fk_logins_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "logins" VALUES('04ae049ab7a1d4609843a155cd122859f15e3367d5fcaa118b483d2cb8e78549','99162fd6d91b4539aa0c0731d9535a9d',1.80008073634117889399e+09);
INSERT INTO "logins" VALUES('afdb26a54c552b41b2045bb6c1cf3d4fb14c9635e2220420ca65ff47666c8b8b','8739b975b2a7463b9285d47666613e8b',1.80008073706240034105e+09);
INSERT INTO "logins" VALUES('fccecf64cfe5413e7967df0065a312fa78a0e1ef9ba938a0b7083cdabacf9808','8739b975b2a7463b9285d47666613e8b',1.80008080394530797004e+09);
CREATE TABLE notes (
	id VARCHAR(32) NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	author_id VARCHAR(32), 
	parent_id VARCHAR, 
	start_ms INTEGER NOT NULL, 
	end_ms INTEGER, 
	text VARCHAR NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_notes PRIMARY KEY (id), 
	CONSTRAINT fk_notes_author_id FOREIGN KEY(author_id) REFERENCES users (id) ON DELETE SET NULL, 
	CONSTRAINT fk_notes_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "notes" VALUES('2cb88ee12832497abc1a17c9d3c2eaf2','3f830a37e39345e49bcf8e91323204dc','99162fd6d91b4539aa0c0731d9535a9d',NULL,-3000,2000,'Too fast here',1.79887120490996861455e+09);
INSERT INTO "notes" VALUES('ecf38991ade74617a259a73f617203ae','3f830a37e39345e49bcf8e91323204dc','8739b975b2a7463b9285d47666613e8b','2cb88ee12832497abc1a17c9d3c2eaf2',-3000,2000,'I could follow',1.79887120497124910348e+09);
CREATE TABLE recording_files (
	id VARCHAR(32) NOT NULL, 
	recording_id VARCHAR(32) NOT NULL, 
	position INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	size BIGINT NOT NULL, 
	CONSTRAINT pk_recording_files PRIMARY KEY (id), 
	CONSTRAINT fk_recording_files_recording_id FOREIGN KEY(recording_id) REFERENCES recordings (id) ON DELETE CASCADE
);
INSERT INTO "recording_files" VALUES('0e9606331cfb499d87adaa3164424bdd','c90d2ec1ca31413b803fa43debc1941c',0,'class.mp4',550417);
INSERT INTO "recording_files" VALUES('334b086dab71450d9ae2a663af60a31b','abf55b87ce2045a9a5ce04bafed4aa23',0,'front.mp4',345577);
INSERT INTO "recording_files" VALUES('8b34f792f07f4c99a899f97f59c07058','52f8b31f55fc4bb0b03890530508ae0d',0,'capture.mp4',243607);
INSERT INTO "recording_files" VALUES('05d84b36389047e5b59967eca7cdaf0b','4d7cc1a98f82463dbb5a9d654973dce2',0,'notes.mp4',2200);
INSERT INTO "recording_files" VALUES('957390bfda8e4b088c09f822fc04692b','bb68b9687c224e18ad928653834dd18c',0,'mirrored.mp4',2523);
INSERT INTO "recording_files" VALUES('26ac04ae8403430aacba0e50bcd8f09b','d1a325c72cbc40a0ab18dd7eb30cf36b',0,'class.mp4',550417);
CREATE TABLE recordings (
	id VARCHAR(32) NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	position INTEGER NOT NULL, 
	"view" VARCHAR, 
	offset_ms INTEGER, 
	is_measured BOOLEAN NOT NULL, 
	has_picture BOOLEAN NOT NULL, 
	playback VARCHAR(20) NOT NULL, language VARCHAR, captions_name VARCHAR, captions JSON, areas JSON, 
	CONSTRAINT pk_recordings PRIMARY KEY (id), 
	CONSTRAINT fk_recordings_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "recordings" VALUES('c90d2ec1ca31413b803fa43debc1941c','12b8038d198247babf918f94d0428e4b',0,NULL,NULL,1,1,'DONE',NULL,NULL,NULL,'{"excluded": [[0.08, 0.6, 0.32, 1.0]], "seats": null, "boards": null, "screens": null}');
INSERT INTO "recordings" VALUES('abf55b87ce2045a9a5ce04bafed4aa23','3f830a37e39345e49bcf8e91323204dc',0,NULL,NULL,1,1,'DONE',NULL,'front.vtt','[{"start_ms": 0, "end_ms": 3000, "text": "Light slows down in glass.", "speaker": "teacher"}, {"start_ms": 3000, "end_ms": 6000, "text": "So the ray bends.", "speaker": "teacher"}, {"start_ms": 6000, "end_ms": 9000, "text": "It bends towards the normal.", "speaker": "teacher"}, {"start_ms": 9000, "end_ms": 12000, "text": "That is refraction.", "speaker": "teacher"}]',NULL);
INSERT INTO "recordings" VALUES('52f8b31f55fc4bb0b03890530508ae0d','3f830a37e39345e49bcf8e91323204dc',1,NULL,NULL,1,1,'DONE',NULL,NULL,NULL,NULL);
INSERT INTO "recordings" VALUES('4d7cc1a98f82463dbb5a9d654973dce2','998a2ec91cef4a6cb436350b8f6756cd',0,NULL,NULL,0,0,'PENDING',NULL,NULL,NULL,NULL);
INSERT INTO "recordings" VALUES('bb68b9687c224e18ad928653834dd18c','9de9216043e84c418b2ba4ba91351191',0,NULL,NULL,1,1,'DONE',NULL,NULL,NULL,'{"excluded": [[0.69, 0.64, 0.93, 0.91]], "seats": null, "boards": null, "screens": null}');
INSERT INTO "recordings" VALUES('d1a325c72cbc40a0ab18dd7eb30cf36b','c458d7e20c8045aa856792de70428dae',0,NULL,NULL,0,0,'PENDING',NULL,NULL,NULL,NULL);
CREATE TABLE shares (
	lecture_id VARCHAR(32) NOT NULL, 
	user_id VARCHAR(32) NOT NULL, 
	role VARCHAR(20) NOT NULL, 
	CONSTRAINT pk_shares PRIMARY KEY (lecture_id, user_id), 
	CONSTRAINT fk_shares_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE, 
	CONSTRAINT fk_shares_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "shares" VALUES('3f830a37e39345e49bcf8e91323204dc','8739b975b2a7463b9285d47666613e8b','CODER');
INSERT INTO "shares" VALUES('12b8038d198247babf918f94d0428e4b','8739b975b2a7463b9285d47666613e8b','VIEWER');
CREATE TABLE situation_names (
	id INTEGER NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	name VARCHAR, 
	stretches JSON NOT NULL, 
	CONSTRAINT pk_situation_names PRIMARY KEY (id), 
	CONSTRAINT fk_situation_names_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "situation_names" VALUES(1,'12b8038d198247babf918f94d0428e4b','The quiz','[[4000, 20000]]');
CREATE TABLE spans (
	id INTEGER NOT NULL, 
	analysis_id VARCHAR(32) NOT NULL, 
	track VARCHAR NOT NULL, 
	start_ms INTEGER NOT NULL, 
	end_ms INTEGER NOT NULL, 
	label VARCHAR NOT NULL, 
	details JSON NOT NULL, 
	CONSTRAINT pk_spans PRIMARY KEY (id), 
	CONSTRAINT fk_spans_analysis_id FOREIGN KEY(analysis_id) REFERENCES analyses (id) ON DELETE CASCADE
);
INSERT INTO "spans" VALUES(18,'4debeb32cee844158b64549b1cd5441f','situation',0,20000,'looking_ahead','{"cluster": 0}');
INSERT INTO "spans" VALUES(19,'4debeb32cee844158b64549b1cd5441f','situation',20000,30000,'not_visible','{"cluster": 1}');
INSERT INTO "spans" VALUES(20,'b9486d21bd464bed8b50d67dda6b0bc9','teacher',4000,6000,'explaining','{}');
INSERT INTO "spans" VALUES(21,'b9486d21bd464bed8b50d67dda6b0bc9','teacher',6000,11000,'moving','{}');
INSERT INTO "spans" VALUES(22,'b9486d21bd464bed8b50d67dda6b0bc9','teacher',11000,20000,'explaining','{}');
INSERT INTO "spans" VALUES(23,'b9486d21bd464bed8b50d67dda6b0bc9','camera',4000,20000,'wide','{"box": [0.0, 0.0, 1.0, 1.0]}');
INSERT INTO "spans" VALUES(24,'b9486d21bd464bed8b50d67dda6b0bc9','slide',0,10000,'slide','{"text": "Waves", "picture": "slide-ed1ca5cfa98d0228.jpg"}');
INSERT INTO "spans" VALUES(25,'b9486d21bd464bed8b50d67dda6b0bc9','slide',10000,20000,'slide','{"text": "Particles", "picture": "slide-447886ca4e1c4bfa.jpg"}');
INSERT INTO "spans" VALUES(26,'b9486d21bd464bed8b50d67dda6b0bc9','speaker',4000,16000,'teacher','{"confidence": 0.95, "why": "Named in the captions."}');
INSERT INTO "spans" VALUES(27,'b9486d21bd464bed8b50d67dda6b0bc9','speaker',16000,20000,'silence','{"confidence": 0.6, "why": "The captions have no words here."}');
INSERT INTO "spans" VALUES(28,'b9486d21bd464bed8b50d67dda6b0bc9','transcript',4000,7000,'teacher','{"text": "Light slows down in glass."}');
INSERT INTO "spans" VALUES(29,'b9486d21bd464bed8b50d67dda6b0bc9','transcript',7000,10000,'teacher','{"text": "So the ray bends."}');
INSERT INTO "spans" VALUES(30,'b9486d21bd464bed8b50d67dda6b0bc9','transcript',10000,13000,'teacher','{"text": "It bends towards the normal."}');
INSERT INTO "spans" VALUES(31,'b9486d21bd464bed8b50d67dda6b0bc9','transcript',13000,16000,'teacher','{"text": "That is refraction."}');
INSERT INTO "spans" VALUES(32,'b9486d21bd464bed8b50d67dda6b0bc9','behavior',4000,7000,'explanation','{"confidence": 0.91, "why": "\u201cLight slows down in glass.\u201d reads as presenting content. You are writing or pointing."}');
INSERT INTO "spans" VALUES(33,'b9486d21bd464bed8b50d67dda6b0bc9','behavior',7000,10000,'asking_questions','{"confidence": 0.99, "why": "\u201cSo which way does the ray bend?\u201d reads as a question, and ends in a question mark."}');
INSERT INTO "spans" VALUES(34,'b9486d21bd464bed8b50d67dda6b0bc9','behavior',10000,13000,'responding_passive','{"confidence": 0.97, "why": "A student speaks after your question. \u201cIt bends towards the normal.\u201d reads as an answer."}');
INSERT INTO "spans" VALUES(35,'b9486d21bd464bed8b50d67dda6b0bc9','behavior',13000,16000,'correcting_errors','{"confidence": 0.67, "why": "It follows a student\u2019s turn. \u201cThat is refraction.\u201d reads as a correction."}');
INSERT INTO "spans" VALUES(36,'b9486d21bd464bed8b50d67dda6b0bc9','behavior',16000,20000,'silence','{"confidence": 0.99, "why": "The captions have no words here. It lasts 4\u00a0s."}');
INSERT INTO "spans" VALUES(37,'b9486d21bd464bed8b50d67dda6b0bc9','link',0,20000,'interactive','{"confidence": 0.81, "why": "It holds silence (20%), explanation (15%) and asking questions (15%)."}');
CREATE TABLE uploads (
	id VARCHAR(32) NOT NULL, 
	owner_id VARCHAR(32) NOT NULL, 
	name VARCHAR NOT NULL, 
	size BIGINT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_uploads PRIMARY KEY (id), 
	CONSTRAINT fk_uploads_owner_id FOREIGN KEY(owner_id) REFERENCES users (id) ON DELETE CASCADE
);
CREATE TABLE users (
	id VARCHAR(32) NOT NULL, 
	email VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	password_hash VARCHAR NOT NULL, 
	is_admin BOOLEAN NOT NULL, is_suspended BOOLEAN DEFAULT 0 NOT NULL, sso_subject VARCHAR, 
	CONSTRAINT pk_users PRIMARY KEY (id), 
	CONSTRAINT uq_users_email UNIQUE (email)
);
INSERT INTO "users" VALUES('99162fd6d91b4539aa0c0731d9535a9d','owner@example.edu','owner','$argon2id$v=19$m=65536,t=3,p=4$+JnRNwqkM7vNmt90tV9SLg$QjqNmkWjYfe1GR8cadAaKId+7JuTGCO9B/hjxofkwuI',1,0,NULL);
INSERT INTO "users" VALUES('8739b975b2a7463b9285d47666613e8b','colleague@example.edu','colleague','$argon2id$v=19$m=65536,t=3,p=4$dXT+3CAPJOh982hZAiqVHA$xN8y2C4IRwwR47+2WkfOM3WQGstpu5ThEECt40bREOc',0,0,NULL);
CREATE INDEX ix_login_attempts_address ON login_attempts (address);
CREATE INDEX ix_login_attempts_email_hash ON login_attempts (email_hash);
CREATE INDEX ix_lectures_owner_id ON lectures (owner_id);
CREATE INDEX ix_logins_user_id ON logins (user_id);
CREATE INDEX ix_analyses_lecture_id ON analyses (lecture_id);
CREATE INDEX ix_recordings_lecture_id ON recordings (lecture_id);
CREATE INDEX ix_situation_names_lecture_id ON situation_names (lecture_id);
CREATE INDEX ix_jobs_analysis_id ON jobs (analysis_id);
CREATE INDEX ix_jobs_recording_id ON jobs (recording_id);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_recording_files_recording_id ON recording_files (recording_id);
CREATE INDEX ix_spans_analysis_id ON spans (analysis_id);
CREATE INDEX ix_api_tokens_user_id ON api_tokens (user_id);
CREATE INDEX ix_uploads_owner_id ON uploads (owner_id);
CREATE INDEX ix_corrections_author_id ON corrections (author_id);
CREATE INDEX ix_corrections_lecture_id ON corrections (lecture_id);
CREATE INDEX ix_imports_lecture_id ON imports (lecture_id);
CREATE INDEX ix_notes_author_id ON notes (author_id);
CREATE INDEX ix_notes_lecture_id ON notes (lecture_id);
CREATE INDEX ix_shares_user_id ON shares (user_id);
CREATE UNIQUE INDEX ix_users_sso_subject ON users (sso_subject);
COMMIT;
