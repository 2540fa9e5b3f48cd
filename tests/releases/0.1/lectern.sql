BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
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
	groupings JSON, 
	CONSTRAINT pk_analyses PRIMARY KEY (id), 
	CONSTRAINT fk_analyses_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "analyses" VALUES('2e08e6e6fa70416ba71e467875ce34b5','7bac13ba41f14b78be1d0d7bb2d4eade','DONE',NULL,1.79887102536557865143e+09,30000,'["290a5f6ea05c4e4b9d42b80486812b79"]',NULL,'{"format": 1, "view": "students", "duration_ms": 30000, "aspect": 1.7777777777777777, "warnings": [], "not_assessed": {"The teacher''s actions": "No recording shows the front of the room.", "Slides": "No recording shows a screen."}, "seats": [{"box": [0.1114, 0.2528, 0.2789, 0.5881]}, {"box": [0.4113, 0.2669, 0.566, 0.5915]}, {"box": [0.7205, 0.2628, 0.8833, 0.5915]}, {"box": [0.1259, 0.6591, 0.2814, 0.9878]}], "screens": [], "tracks": {"situation": []}, "situations": [{"cluster": 0, "label": "looking_ahead", "shares": {"looking_ahead": 0.977, "heads_down": 0.006, "looking_away": 0.002, "hands_raised": 0.015}, "skeletons": [{"points": [[0.2049, 0.3578], [0.2497, 0.4665], [0.1603, 0.461], [0.2506, 0.608], [0.1469, 0.5667], [0.2023, 0.6223], [0.1715, 0.5619]], "head_radius": 0.0327}, {"points": [[0.5019, 0.3498], [0.5343, 0.4276], [0.4544, 0.4246], [0.5428, 0.5141], [0.4409, 0.5013], [0.5301, 0.5403], [0.4603, 0.5472]], "head_radius": 0.0309}, {"points": [[0.7948, 0.3572], [0.8403, 0.4668], [0.7469, 0.4745], [0.8525, 0.6065], [0.7434, 0.6033], [0.8194, 0.6655], [0.7748, 0.6343]], "head_radius": 0.0319}, {"points": [[0.1922, 0.7374], [0.2429, 0.8281], [0.1567, 0.8372], [0.2531, 0.9297], [0.1525, 0.9221], [0.2361, 1.0405], [0.1653, 0.9722]], "head_radius": 0.0312}]}, {"cluster": 1, "label": "not_visible", "shares": {}, "skeletons": []}], "band": {"step_ms": 2000, "seats": [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0, 0, 0, 0, 0], "counts": {"looking_ahead": [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0, 0, 0, 0, 0], "heads_down": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "looking_away": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "hands_raised": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}, "boards": [], "board_states": [], "recordings": [{"start_ms": 0, "duration_ms": 30000, "aspect": 1.7777777777777777, "view": "students", "tracks": ["situation"]}]}','[{"spans": [{"start_ms": 0, "end_ms": 20000, "label": "looking_ahead", "cluster": 0}, {"start_ms": 20000, "end_ms": 30000, "label": "not_visible", "cluster": 1}], "situations": [{"cluster": 0, "label": "looking_ahead", "shares": {"looking_ahead": 0.977, "heads_down": 0.006, "looking_away": 0.002, "hands_raised": 0.015}, "skeletons": [{"points": [[0.2049, 0.3578], [0.2497, 0.4665], [0.1603, 0.461], [0.2506, 0.608], [0.1469, 0.5667], [0.2023, 0.6223], [0.1715, 0.5619]], "head_radius": 0.0327}, {"points": [[0.5019, 0.3498], [0.5343, 0.4276], [0.4544, 0.4246], [0.5428, 0.5141], [0.4409, 0.5013], [0.5301, 0.5403], [0.4603, 0.5472]], "head_radius": 0.0309}, {"points": [[0.7948, 0.3572], [0.8403, 0.4668], [0.7469, 0.4745], [0.8525, 0.6065], [0.7434, 0.6033], [0.8194, 0.6655], [0.7748, 0.6343]], "head_radius": 0.0319}, {"points": [[0.1922, 0.7374], [0.2429, 0.8281], [0.1567, 0.8372], [0.2531, 0.9297], [0.1525, 0.9221], [0.2361, 1.0405], [0.1653, 0.9722]], "head_radius": 0.0312}]}, {"cluster": 1, "label": "not_visible", "shares": {}, "skeletons": []}]}]');
INSERT INTO "analyses" VALUES('3cb626aaf02e46aeab45ef68d0e01625','d48fcc2326e144c9924bc5640e2bf277','DONE',NULL,1.79887102593564391131e+09,20000,'["378e8be2c18e480dbafce282fad8123c", "d306b13da6774896be4ddbda98ef8361"]',NULL,'{"format": 1, "view": "teacher", "duration_ms": 20000, "aspect": 1.7777777777777777, "warnings": [], "not_assessed": {"Class situations": "No recording shows the students from the front."}, "seats": [], "screens": [{"box": [0.0, 0.0, 1.0, 1.0]}], "tracks": {"teacher": [], "camera": [], "slide": []}, "situations": [], "boards": [], "board_states": [], "stance": {"places": [0.0, 0.0, 0.0, 0.0, 0.094, 0.062, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.031, 0.0, 0.625, 0.0, 0.0, 0.0], "seen_ms": 16000, "facing_class_ms": 16000}, "recordings": [{"start_ms": 4000, "duration_ms": 16000, "aspect": 1.7777777777777777, "view": "teacher", "tracks": ["teacher", "camera"]}, {"start_ms": 0, "duration_ms": 20000, "aspect": 1.7777777777777777, "view": "screen", "aligned_by": "sound", "tracks": ["slide"]}]}','[]');
INSERT INTO "analyses" VALUES('31e5a632e32f43c8ba48576b204e5d5f','49492a8d7deb4d45b90b7177a1d31b88','FAILED','notes.mp4: it is not a video or sound recording, or it was not saved or copied to its end.',1.79887102606349182131e+09,NULL,NULL,NULL,NULL,NULL);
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
	started_at DOUBLE, 
	CONSTRAINT pk_jobs PRIMARY KEY (id), 
	CONSTRAINT fk_jobs_analysis_id FOREIGN KEY(analysis_id) REFERENCES analyses (id) ON DELETE CASCADE, 
	CONSTRAINT fk_jobs_recording_id FOREIGN KEY(recording_id) REFERENCES recordings (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES('f3716acdd75d45e1a2acafc924e6adf5','2e08e6e6fa70416ba71e467875ce34b5',NULL,'LABEL',0,'DONE',1,0.0,NULL,0.0,'test',1798871025.36631,1.79887105708440065386e+09);
INSERT INTO "jobs" VALUES('43a6b07e164449938ba45cf7787f2d5b','2e08e6e6fa70416ba71e467875ce34b5','290a5f6ea05c4e4b9d42b80486812b79','SURVEY',0,'DONE',1,1.0,NULL,0.0,'test',1.79887102536631369583e+09,1.7988710261057655811e+09);
INSERT INTO "jobs" VALUES('690359e76b1a44aeb5f193fa9b6338ae','3cb626aaf02e46aeab45ef68d0e01625',NULL,'LABEL',0,'DONE',1,0.0,NULL,0.0,'test',1.79887102593586587903e+09,1.79887106456782817844e+09);
INSERT INTO "jobs" VALUES('fddcdf42289a4b129c7205bb28d22430','3cb626aaf02e46aeab45ef68d0e01625','378e8be2c18e480dbafce282fad8123c','SURVEY',0,'DONE',1,1.0,NULL,0.0,'test',1.79887102593586874002e+09,1.798871041084249258e+09);
INSERT INTO "jobs" VALUES('66c7aa7b24b5461fb48dbfecb320fa91','3cb626aaf02e46aeab45ef68d0e01625','d306b13da6774896be4ddbda98ef8361','SURVEY',0,'DONE',1,0.0,NULL,0.0,'test',1.79887102593587160114e+09,1.79887105065010952944e+09);
INSERT INTO "jobs" VALUES('88770e407b4a4312ac4b5d91ca044745','31e5a632e32f43c8ba48576b204e5d5f','02470ef692114b648ae2a5e1c94ac522','SURVEY',0,'FAILED',1,0.0,NULL,0.0,'test',1.79887102606386351582e+09,1.79887105520253825184e+09);
INSERT INTO "jobs" VALUES('b6e9630cadef45599e26a211b1c93faa','2e08e6e6fa70416ba71e467875ce34b5','290a5f6ea05c4e4b9d42b80486812b79','MEASURE',0,'DONE',1,0.0,NULL,0.0,'test',1.79887104106316494944e+09,1798871055.75436);
INSERT INTO "jobs" VALUES('f0cf12f2a8794314aa56cc8492053027',NULL,'290a5f6ea05c4e4b9d42b80486812b79','REMUX',0,'DONE',1,0.0,NULL,0.0,'test',1.79887104106832361222e+09,1.79887105530712389949e+09);
INSERT INTO "jobs" VALUES('a758263ad0444156821e690a8a4a2c8e','3cb626aaf02e46aeab45ef68d0e01625','378e8be2c18e480dbafce282fad8123c','MEASURE',0,'DONE',1,0.96875,NULL,0.0,'test',1.7988710506384458542e+09,1.79887105839859819415e+09);
INSERT INTO "jobs" VALUES('ba3c5afb40564929969fde404b262b20',NULL,'378e8be2c18e480dbafce282fad8123c','REMUX',0,'DONE',1,0.0,NULL,0.0,'test',1.7988710506389420032e+09,1798871055.50133);
INSERT INTO "jobs" VALUES('789f06828f3f4e298f08116bd8dcbdab','3cb626aaf02e46aeab45ef68d0e01625','d306b13da6774896be4ddbda98ef8361','MEASURE',0,'DONE',1,0.0,NULL,0.0,'test',1.79887105518425512314e+09,1.7988710639551448822e+09);
INSERT INTO "jobs" VALUES('90bdb19054a64e309d65f47a066faefb',NULL,'d306b13da6774896be4ddbda98ef8361','REMUX',0,'DONE',1,0.0,NULL,0.0,'test',1.79887105518477749825e+09,1.79887105564652323725e+09);
CREATE TABLE lectures (
	id VARCHAR(32) NOT NULL, 
	owner_id VARCHAR(32) NOT NULL, 
	title VARCHAR NOT NULL, 
	course VARCHAR NOT NULL, 
	date DATE NOT NULL, 
	created_at DOUBLE NOT NULL, 
	situation_count INTEGER, 
	CONSTRAINT pk_lectures PRIMARY KEY (id), 
	CONSTRAINT fk_lectures_owner_id FOREIGN KEY(owner_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "lectures" VALUES('7bac13ba41f14b78be1d0d7bb2d4eade','37cfbd3f1f324473b73eaa25ba3df746','The class','Optics','2026-10-01',1.79887102535195374493e+09,NULL);
INSERT INTO "lectures" VALUES('d48fcc2326e144c9924bc5640e2bf277','37cfbd3f1f324473b73eaa25ba3df746','The front 光学','Optics','2026-10-08',1.79887102581718826294e+09,NULL);
INSERT INTO "lectures" VALUES('49492a8d7deb4d45b90b7177a1d31b88','37cfbd3f1f324473b73eaa25ba3df746','Failed','','2027-01-02',1.79887102604556632038e+09,NULL);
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
INSERT INTO "logins" VALUES('152d90a30fdb79f49a860ed0593b5bfd158e16e89ac1be4dcbf7bfc886679329','37cfbd3f1f324473b73eaa25ba3df746',1.80008062488039469713e+09);
INSERT INTO "logins" VALUES('f038098ae3ebbd6850863978cde444f6c20d3a106262821377462dc94fc7c848','ba426d02a6ca411185aa0d7ede731e7d',1.80008062530653429027e+09);
CREATE TABLE recording_files (
	id VARCHAR(32) NOT NULL, 
	recording_id VARCHAR(32) NOT NULL, 
	position INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	size BIGINT NOT NULL, 
	CONSTRAINT pk_recording_files PRIMARY KEY (id), 
	CONSTRAINT fk_recording_files_recording_id FOREIGN KEY(recording_id) REFERENCES recordings (id) ON DELETE CASCADE
);
INSERT INTO "recording_files" VALUES('ff7ba5c0711a4be9801d0dfb7ed57289','290a5f6ea05c4e4b9d42b80486812b79',0,'class.mp4',550417);
INSERT INTO "recording_files" VALUES('4547d045cdd142eba0c0f236239f5b15','378e8be2c18e480dbafce282fad8123c',0,'front.mp4',345577);
INSERT INTO "recording_files" VALUES('8e6cbf6f3f824d09a9950e02a1507ac4','d306b13da6774896be4ddbda98ef8361',0,'capture.mp4',243607);
INSERT INTO "recording_files" VALUES('e5507de1200d479a912e8aa45cd49449','02470ef692114b648ae2a5e1c94ac522',0,'notes.mp4',2200);
CREATE TABLE recordings (
	id VARCHAR(32) NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	position INTEGER NOT NULL, 
	"view" VARCHAR, 
	offset_ms INTEGER, 
	is_measured BOOLEAN NOT NULL, 
	has_picture BOOLEAN NOT NULL, 
	playback VARCHAR(20) NOT NULL, 
	CONSTRAINT pk_recordings PRIMARY KEY (id), 
	CONSTRAINT fk_recordings_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "recordings" VALUES('290a5f6ea05c4e4b9d42b80486812b79','7bac13ba41f14b78be1d0d7bb2d4eade',0,NULL,NULL,1,1,'DONE');
INSERT INTO "recordings" VALUES('378e8be2c18e480dbafce282fad8123c','d48fcc2326e144c9924bc5640e2bf277',0,NULL,NULL,1,1,'DONE');
INSERT INTO "recordings" VALUES('d306b13da6774896be4ddbda98ef8361','d48fcc2326e144c9924bc5640e2bf277',1,NULL,NULL,1,1,'DONE');
INSERT INTO "recordings" VALUES('02470ef692114b648ae2a5e1c94ac522','49492a8d7deb4d45b90b7177a1d31b88',0,NULL,NULL,0,0,'PENDING');
CREATE TABLE situation_names (
	id INTEGER NOT NULL, 
	lecture_id VARCHAR(32) NOT NULL, 
	name VARCHAR, 
	stretches JSON NOT NULL, 
	CONSTRAINT pk_situation_names PRIMARY KEY (id), 
	CONSTRAINT fk_situation_names_lecture_id FOREIGN KEY(lecture_id) REFERENCES lectures (id) ON DELETE CASCADE
);
INSERT INTO "situation_names" VALUES(1,'7bac13ba41f14b78be1d0d7bb2d4eade','The quiz','[[0, 20000]]');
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
INSERT INTO "spans" VALUES(1,'2e08e6e6fa70416ba71e467875ce34b5','situation',0,20000,'looking_ahead','{"cluster": 0}');
INSERT INTO "spans" VALUES(2,'2e08e6e6fa70416ba71e467875ce34b5','situation',20000,30000,'not_visible','{"cluster": 1}');
INSERT INTO "spans" VALUES(3,'3cb626aaf02e46aeab45ef68d0e01625','teacher',4000,6000,'explaining','{}');
INSERT INTO "spans" VALUES(4,'3cb626aaf02e46aeab45ef68d0e01625','teacher',6000,11000,'moving','{}');
INSERT INTO "spans" VALUES(5,'3cb626aaf02e46aeab45ef68d0e01625','teacher',11000,20000,'explaining','{}');
INSERT INTO "spans" VALUES(6,'3cb626aaf02e46aeab45ef68d0e01625','camera',4000,20000,'wide','{"box": [0.0, 0.0, 1.0, 1.0]}');
INSERT INTO "spans" VALUES(7,'3cb626aaf02e46aeab45ef68d0e01625','slide',0,10000,'slide','{"text": "Waves", "picture": "slide-ed1ca5cfa98d0228.jpg"}');
INSERT INTO "spans" VALUES(8,'3cb626aaf02e46aeab45ef68d0e01625','slide',10000,20000,'slide','{"text": "Particles", "picture": "slide-447886ca4e1c4bfa.jpg"}');
CREATE TABLE users (
	id VARCHAR(32) NOT NULL, 
	email VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	password_hash VARCHAR NOT NULL, 
	is_admin BOOLEAN NOT NULL, 
	CONSTRAINT pk_users PRIMARY KEY (id), 
	CONSTRAINT uq_users_email UNIQUE (email)
);
INSERT INTO "users" VALUES('37cfbd3f1f324473b73eaa25ba3df746','owner@example.edu','owner','$argon2id$v=19$m=65536,t=3,p=4$2uqoBK2WVz95A3bvn2gpTQ$7BA6DE0FoU2suWSaFEpm+buqGRQI21wkwCM7U8oXZ/U',1);
INSERT INTO "users" VALUES('ba426d02a6ca411185aa0d7ede731e7d','colleague@example.edu','colleague','$argon2id$v=19$m=65536,t=3,p=4$p1CTtD+rjaLm5ebQMS94NA$PMY4zubrCbDFCd077R+4/2jj7OkJiPnyy4bg0M6180k',0);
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
COMMIT;
