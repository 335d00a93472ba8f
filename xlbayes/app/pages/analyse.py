from flask import Blueprint, render_template

pages = Blueprint("analyse", __name__, url_prefix="/analyse")


@pages.get("/")
def index() -> str:
    return render_template("home.html")
