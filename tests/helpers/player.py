"""The video player, as a browser shows it."""


def player_time(page):
    return page.locator("video").evaluate("video => video.currentTime")
