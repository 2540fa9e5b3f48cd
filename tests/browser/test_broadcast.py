import socket

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.settings import Settings
from lectern.live import serving_pages
from simulation.clients import wait_until
from simulation.streaming import free_udp_address, streaming_camera
from tests.helpers.broadcasts import RATE, STUDENT, broadcasting, room, tone
from worker.live.directing.direction import Direction
from worker.media.pictures import jpeg

RED_AT_STUDENT = """video => {
  const context = new OffscreenCanvas(4, 4).getContext("2d");
  context.drawImage(video, 0.73 * video.videoWidth, 0.73 * video.videoHeight, 8, 8, 0, 0, 4, 4);
  return context.getImageData(0, 0, 1, 1).data[0];
}"""


def assert_fit_for_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []


def test_the_distant_room_sees_what_the_operator_allows(new_page, tmp_path):
    viewer, operator, camera = new_page(), new_page(), free_udp_address()
    listener = socket.create_server(("127.0.0.1", 0))
    site = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with (
        streaming_camera(camera, room, RATE, tone),
        broadcasting(camera, tmp_path) as live,
        serving_pages(live, Settings(), listener),
    ):
        board = jpeg(np.full((90, 200, 3), 255, np.uint8))
        live.analysis.direction = Direction(board_shot=(0, 0, 0.5, 0.5), board_picture=board, is_board_written_on=True)
        viewer.goto(f"{site}/watch/{live.entry.watch_key}?language=ja")
        operator.goto(f"{site}/operate/{live.entry.operator_key}")
        expect(viewer.get_by_alt_text("板書の内容")).to_have_js_property("naturalWidth", 200)
        wait_until(lambda: viewer.locator("video").evaluate(RED_AT_STUDENT) > 200)
        assert_fit_for_a_phone(viewer)

        picture = operator.get_by_alt_text("The wide picture")
        expect(picture).to_have_js_property("naturalWidth", 320)
        x, y, width, height = picture.bounding_box().values()
        operator.mouse.move(x + STUDENT[0] * width, y + STUDENT[1] * height)
        operator.mouse.down()
        operator.mouse.move(x + STUDENT[2] * width, y + STUDENT[3] * height)
        operator.mouse.up()
        expect(operator.get_by_role("button", name="Show again: Area 1")).to_be_visible()
        assert np.allclose(live.controls.blanks, [STUDENT], atol=0.01)
        wait_until(lambda: 110 < viewer.locator("video").evaluate(RED_AT_STUDENT) < 145)

        expect(operator.get_by_role("button", name="Screen")).to_be_disabled()
        operator.get_by_role("button", name="Board").click()
        wait_until(lambda: live.switcher.shot == (0, 0, 0.5, 0.5))
        operator.get_by_role("button", name="Pause the broadcast").click()
        expect(viewer.get_by_role("status")).to_have_text("配信を一時停止しています。")
        assert_fit_for_a_phone(operator)
        operator.get_by_role("button", name="Resume the broadcast").click()
        expect(operator.get_by_role("status")).to_have_text("On the air")
        live.stop()
        expect(viewer.get_by_role("status")).to_have_text("配信は終了しました。")
